#include "engine/first_use.hpp"

#include <variant>

#include "engine/items.hpp"
#include "engine/step.hpp"
#include "engine/tuning.hpp"
#include "kernels/portable/blocks.hpp"

namespace weft::detail {

bool move_without_plan(Direction way, const TypeNode& type, const ConstBuffer& memory,
                       const ConstBuffer& packed) noexcept {
  const auto* vector = std::get_if<Strided>(&type.body);
  if (vector == nullptr || type.size == 0 || vector->count > tuning.unplanned_blocks ||
      !std::holds_alternative<Basic>(TypeAccess::node(vector->type)->body) ||
      !holds(memory, {type.true_lb, type.true_ub}) || !holds(packed, {0, type.size}) ||
      type.used_once.load(std::memory_order_relaxed)) {
    return false;
  }
  type.used_once.store(true, std::memory_order_relaxed);
  const Count length = vector->blocklength * TypeAccess::node(vector->type)->size;
  auto [target, source] =
      sides<Address>(way, origin_of(memory) + vector->displacement, origin_of(packed));
  const Sides<Count> strides = sides(way, vector->stride, length);
  for (Count left = vector->count; left > 0; --left) {
    copy_run<ClassCopier<widest_move>>(target, source, length, 0);
    target += strides.target;
    source += strides.source;
  }
  return true;
}

}  // namespace weft::detail
