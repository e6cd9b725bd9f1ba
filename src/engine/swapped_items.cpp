#include "engine/swapped_items.hpp"

#include <algorithm>
#include <memory>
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
};

// Whether the top of the layout repeats a short unit whose scalars are the same each time.
bool repeats_short_unit(const Step& top, const Symbol& root) noexcept {
  if (top.node.kind != NodeKind::repeat || top.node.stride <= 0 ||
      top.node.stride > tuning.longest_period) {
    return false;
  }
  const Count size = top.child->node.size;
  return size <= Period::max_runs &&
         size % (root.scalar_size != 0 ? root.scalar_size : root.tally.bytes) == 0;
}

std::unique_ptr<SwappedUnit> swap_unit(const Layout& layout, const Entry& entry,
                                       const Symbol& root) {
  const Node& unit = entry.step->child->node;
  std::vector<Count> bytes;
  layout.for_each_run(unit, 0, {0, unit.size}, [&](Count offset, Count size) {
    for (Count byte = 0; byte < size; ++byte) {
      bytes.push_back(entry.displacement + offset + byte);
    }
    return true;
  });
  for (auto scalar = bytes.begin(); scalar != bytes.end();) {
    const int width = locate_element(root, in_bytes, scalar - bytes.begin()).symbol->scalar_size;
    std::reverse(scalar, scalar + width);
    scalar += width;
  }
  auto swapped = std::make_unique<SwappedUnit>();
  swapped->type = resized(hindexed_block(1, bytes, Predefined::byte), 0, entry.step->node.stride);
  return swapped;
}

}  // namespace

std::optional<Items> swapped_items(const Items& items, const Symbol& root, Direction way) {
  if (items.size() < tuning.swapping_kernels_from) {
    return std::nullopt;
  }
  const Plan& plan = plan_of(items.node());
  const Entry& entry = plan.entry(items.count());
  if (!repeats_short_unit(*entry.step, root)) {
    return std::nullopt;
  }
  const Slot slot = items.count() == 1 ? Slot::swapped_in_one : Slot::swapped_in_many;
  const auto* unit = find_derived<SwappedUnit>(items.node(), slot);
  if (unit == nullptr) {
    unit = &keep_derived(items.node(), slot, swap_unit(plan.layout(), entry, root));
  }
  const Items swapped(unit->type, items.size() / unit->type.size(),
                      reinterpret_cast<const void*>(items.origin()));
  const Family family = plan_of(swapped.node()).entry(swapped.count()).step->methods[way].family;
  return family == Family::shuffle || family == Family::permute ? std::optional(swapped)
                                                                : std::nullopt;
}

}  // namespace weft::detail
