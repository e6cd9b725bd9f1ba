#pragma once

#include <cstdint>
#include <utility>

#include "kernels/move_table.hpp"
#include "kernels/portable/bytes.hpp"
#include "kernels/portable/lists.hpp"

// Short blocks with no branch on their length: whole lines, and then one masked move. `Lines` has
// the AVX-512 instructions, or a model of them.
namespace weft::detail {
namespace {

template <typename Lines, int Whole, int Last>
class MaskedBlock {
 public:
  static constexpr int only_width = 0;

  [[gnu::always_inline]] explicit MaskedBlock(const Pass& pass) noexcept
      : mask_(~std::uint64_t{0} >> ((Whole + 1) * line_bytes - pass.length)) {}

  [[gnu::always_inline]] void operator()(Address target, Address source) const noexcept {
#pragma GCC unroll 8
    for (int i = 0; i < Whole; ++i) {
      Lines::store(target + i * line_bytes, Lines::load(source + i * line_bytes));
    }
    Lines::template move<Last>(target + Whole * line_bytes, source + Whole * line_bytes, mask_);
  }

 private:
  std::uint64_t mask_;
};

template <typename Block>
void strided_masked(const Routine& routine, Address target, Address source, Count /*first*/,
                    Count count) noexcept {
  const auto& pass = static_cast<const Pass&>(routine);
  const Block block(pass);
  const Count target_stride = pass.target_stride;
  const Count source_stride = pass.source_stride;
  target += pass.target_offsets[0];
  source += pass.source_offsets[0];
  for (const Count least = pass.unroll_from; count >= least; count -= 2) {
    block(target, source);
    block(target + target_stride, source + source_stride);
    advance(target, 2 * target_stride);
    advance(source, 2 * source_stride);
  }
  for (; count > 0; --count, target += target_stride, source += source_stride) {
    block(target, source);
  }
}

template <typename Lines, int Steps>
constexpr BlockKernels masked_kernels() noexcept {
  constexpr int whole = (Steps - 1) * widest_move / line_bytes;
  constexpr int rest = Steps * widest_move - whole * line_bytes;
  using Block = MaskedBlock<Lines, whole, (rest > 32 ? line_bytes : rest)>;
  return {strided_masked<Block>, {listed<Block, packing>, listed<Block, unpacking>}};
}

template <typename Lines>
void add_masked_kernels(MoveTable& table) noexcept {
  [&]<int... More>(std::integer_sequence<int, More...>) {
    ((table.masked[More] = masked_kernels<Lines, 1 + More>()), ...);
  }(std::make_integer_sequence<int, masked_lengths>{});
}

}  // namespace
}  // namespace weft::detail
