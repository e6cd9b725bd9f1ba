#include "kernels/move_table.hpp"
#include "kernels/portable/bytes.hpp"

// Runs of a little over one vector, such as the five or six unknowns of a cell: two moves for
// three.
namespace weft::detail::avx2 {
namespace {

constexpr int vector_bytes = 32;

template <int Rest>
void vector_and(const Routine& routine, Address target, Address source, Count /*first*/,
                Count count) noexcept {
  const Count target_stride = static_cast<const Pass&>(routine).target_stride;
  const Count source_stride = static_cast<const Pass&>(routine).source_stride;
#pragma GCC unroll 2
  for (; count > 0; --count, target += target_stride, source += source_stride) {
    move<vector_bytes>(target, source);
    move<Rest>(target + vector_bytes, source + vector_bytes);
  }
}

template <int... Rests>
void add_rests(MoveTable& table) noexcept {
  ((table.sized[packing][vector_bytes + Rests] = vector_and<Rests>), ...);
  ((table.sized[unpacking][vector_bytes + Rests] = vector_and<Rests>), ...);
}

}  // namespace

void add_sized(MoveTable& table) noexcept { add_rests<1, 2, 4, 8, 16>(table); }

}  // namespace weft::detail::avx2
