#include <immintrin.h>

#include "kernels/move_table.hpp"
#include "kernels/portable/blocks.hpp"

namespace weft::detail::avx512 {
namespace {

/// One masked move serves every short length, so a ragged list has no branches to mispredict.
struct MaskCopier {
  static constexpr int width = line_bytes;

  [[gnu::always_inline]] static void copy_short(Address target, Address source,
                                                Count length) noexcept {
    const __mmask64 mask = ~std::uint64_t{0} >> (line_bytes - length);
    _mm512_mask_storeu_epi8(reinterpret_cast<void*>(target), mask,
                            _mm512_maskz_loadu_epi8(mask, reinterpret_cast<const void*>(source)));
  }
};

}  // namespace

void add_moves(MoveTable& table) noexcept { add_blocks<MaskCopier>(table); }

}  // namespace weft::detail::avx512
