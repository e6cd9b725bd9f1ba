#include "engine/swapped_items.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include "engine/period.hpp"
#include "engine/plan.hpp"
#include "engine/tuning.hpp"
#include "type/signature_walk.hpp"
#include "weft/constructors.hpp"

namespace weft::detail {
namespace {

struct SwappedUnit final : Derived {
  Type type;
  SwappingStores stores{};  ///< Without a kernel if they cannot serve.
};

// `bytes` has the displacement of each packed byte of a unit.
SwappingStores plan_stores(const std::vector<Count>& bytes, Count stride) {
  std::vector<Count> positions(bytes.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::sort(positions, {}, [&](Count position) { return bytes[position]; });
  const auto is_one_store = [&](std::span<const Count> part) {
    const auto apart = [&](Count a, Count b) { return bytes[a] + 1 != bytes[b]; };
    return std::ranges::adjacent_find(part, apart) == part.end() &&
           std::ranges::max(part) - std::ranges::min(part) < SwappingStores::window;
  };
  std::vector<SwappingStores::Store> stores;
  for (std::span<const Count> left = positions; !left.empty();
       left = left.subspan(stores.back().width)) {
    auto part =
        left.first(std::bit_floor(std::min<std::size_t>(left.size(), SwappingStores::window)));
    while (!is_one_store(part)) {
      part = part.first(part.size() / 2);
    }
    const Count from = std::ranges::min(part);
    stores.push_back({{}, from, bytes[part.front()], static_cast<int>(part.size())});
    std::ranges::transform(part, stores.back().picks, [from](Count position) {
      return static_cast<std::int8_t>(position - from);
    });
  }
  SwappingStores plan{{}, static_cast<int>(stores.size()), std::ssize(bytes), stride, nullptr};
  if (plan.count <= SwappingStores::most && dense_kernels().swapping_kernel != nullptr) {
    std::ranges::sort(stores, std::greater(), &SwappingStores::Store::width);
    std::ranges::copy(stores, plan.stores);
    plan.kernel = dense_kernels().swapping_kernel(plan);
  }
  return plan;
}

// Whether the step repeats a short unit whose scalars are the same each time.
bool repeats_short_unit(const Step& loop, const Symbol& root) noexcept {
  if (loop.node.kind != NodeKind::repeat || loop.node.stride <= 0 ||
      loop.node.stride > tuning.longest_period) {
    return false;
  }
  const Count size = loop.child->node.size;
  return size <= Period::max_runs &&
         size % (root.scalar_size != 0 ? root.scalar_size : root.tally.bytes) == 0;
}

std::unique_ptr<SwappedUnit> swap_unit(const Layout& layout, const Step& loop, Count displacement,
                                       const Symbol& root) {
  const Node& unit = loop.child->node;
  std::vector<Count> bytes;
  layout.for_each_run(unit, 0, {0, unit.size}, [&](Count offset, Count size) {
    for (Count byte = 0; byte < size; ++byte) {
      bytes.push_back(displacement + offset + byte);
    }
    return true;
  });
  for (auto scalar = bytes.begin(); scalar != bytes.end();) {
    const int width = locate_element(root, in_bytes, scalar - bytes.begin()).symbol->scalar_size;
    std::reverse(scalar, scalar + width);
    scalar += width;
  }
  auto swapped = std::make_unique<SwappedUnit>();
  swapped->type = resized(hindexed_block(1, bytes, Predefined::byte), 0, loop.node.stride);
  swapped->stores = plan_stores(bytes, loop.node.stride);
  return swapped;
}

}  // namespace

SwappedItems swapped_items(const Items& items, const Symbol& root, Direction way) {
  if (items.size() < tuning.swapping_kernels_from) {
    return {};
  }
  const Plan& plan = plan_of(items.node());
  const Entry& entry = plan.entry(items.count());
  const Step& top = *entry.step;
  const bool has_rows = !repeats_short_unit(top, root);
  if (has_rows && (way == packing || top.node.kind != NodeKind::repeat ||
                   !repeats_short_unit(*top.child, root))) {
    return {};
  }
  const Step& loop = has_rows ? *top.child : top;
  const Slot slot = items.count() == 1 ? Slot::swapped_in_one : Slot::swapped_in_many;
  const auto* unit = find_derived<SwappedUnit>(items.node(), slot);
  if (unit == nullptr) {
    unit =
        &keep_derived(items.node(), slot, swap_unit(plan.layout(), loop, entry.displacement, root));
  }
  const SwappingStores* stores =
      way == unpacking && unit->stores.kernel != nullptr ? &unit->stores : nullptr;
  if (has_rows) {
    const bool long_rows = loop.node.size >= tuning.longest_period;
    return {std::nullopt, long_rows ? stores : nullptr, loop.node.size, top.node.stride};
  }
  const Items swapped(unit->type, items.size() / unit->type.size(),
                      reinterpret_cast<const void*>(items.origin()));
  const Family family = plan_of(swapped.node()).entry(swapped.count()).step->methods[way].family;
  if (family == Family::shuffle || family == Family::permute) {
    return {swapped};
  }
  return {std::nullopt, stores, items.size()};
}

}  // namespace weft::detail
