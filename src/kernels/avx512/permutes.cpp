#include "kernels/portable/permutes.hpp"

#include <immintrin.h>

#include "kernels/avx512/lines.hpp"
#include "kernels/move_table.hpp"

namespace weft::detail::avx512 {
namespace {

struct VbmiLines : Lines {
  static __m512i subtract(__m512i bytes, std::uint8_t value) noexcept {
    return _mm512_sub_epi8(bytes, _mm512_set1_epi8(static_cast<char>(value)));
  }
  static __m512i permute(__m512i places, __m512i bytes) noexcept {
    // GCC 12 warns of an uninitialised value inside the unmasked form.
    return _mm512_maskz_permutexvar_epi8(~std::uint64_t{0}, places, bytes);
  }
  static __m512i permute(__m512i places, __m512i low, __m512i high) noexcept {
    return _mm512_permutex2var_epi8(low, places, high);
  }
  static __m512i select_by_top_bit(__m512i places, __m512i clear, __m512i set) noexcept {
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(places), clear, set);
  }
};

}  // namespace

void add_permutes(MoveTable& table) noexcept { add_line_permutes<VbmiLines>(table); }

}  // namespace weft::detail::avx512
