#include "kernels/portable/permutes.hpp"

#include <immintrin.h>

#include "kernels/avx512/lines.hpp"
#include "kernels/move_table.hpp"
#include "kernels/portable/streams.hpp"

namespace weft::detail::avx512 {
namespace {

struct VbmiLines : Lines {
  static __m512i permute(__m512i places, __m512i bytes) noexcept {
    // GCC 12 warns of an uninitialised value inside the unmasked form.
    return _mm512_maskz_permutexvar_epi8(~std::uint64_t{0}, places, bytes);
  }
  static __m512i permute(__m512i places, __m512i low, __m512i high) noexcept {
    return _mm512_permutex2var_epi8(low, places, high);
  }
  /// Each bit from `set` where `choice` has it, and from `clear` elsewhere.
  static __m512i select(__m512i choice, __m512i clear, __m512i set) noexcept {
    return _mm512_ternarylogic_epi64(clear, choice, set, 0xb8);
  }
  /// All ones in the bytes whose top bit is set.
  static __m512i spread_top_bits(__m512i bytes) noexcept {
    return _mm512_movm_epi8(_mm512_movepi8_mask(bytes));
  }
};

}  // namespace

void add_permutes(MoveTable& table) noexcept {
  add_permute_kernels<VbmiLines>(table);
  add_stream_kernels<0, line_bytes, line_bytes>(table);
}

}  // namespace weft::detail::avx512
