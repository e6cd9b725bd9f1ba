#include "engine/short_period.hpp"

#include <bit>

#include "engine/permute_tables.hpp"
#include "engine/shuffle_tables.hpp"

namespace weft::detail {
namespace {

std::optional<Method> decimate(RoutineStore& store, const ShortPeriod& loop) {
  const Node& unit = loop.period.unit();
  const auto size = static_cast<std::uint64_t>(unit.size);
  if (unit.kind != NodeKind::run || !std::has_single_bit(size) || unit.size >= widest_move ||
      (loop.stride != 2 * unit.size && loop.stride != 4 * unit.size)) {
    return std::nullopt;
  }
  auto& routine = store.make<BulkRoutine>();
  routine.kernel = store.kernels().decimate[std::countr_zero(size)][loop.stride / unit.size / 4];
  routine.rest = loop.plain.routine;
  routine.least_units = loop.least_units();
  return Method{&routine, Family::decimate, loop.plain.family, routine.least_units};
}

}  // namespace

std::optional<Method> pick_bytes(RoutineStore& store, Direction way, const ShortPeriod& loop) {
  if (const auto method = plan_permutes(store, way, loop); method || way == unpacking) {
    return method;
  }
  const auto method = decimate(store, loop);
  return method ? method : plan_shuffles(store, loop);
}

}  // namespace weft::detail
