#pragma once

#include <immintrin.h>

#include <cstdint>

#include "kernels/portable/bytes.hpp"
#include "kernels/routine.hpp"

namespace weft::detail::avx512 {
namespace {

/// Moves of a cache line's worth. A masked-off byte is neither accessed nor can it fault.
struct Lines {
  using Line = __m512i;

  static __m512i load(Address source) noexcept {
    return _mm512_loadu_si512(reinterpret_cast<const void*>(source));
  }
  static __m512i load(Address source, std::uint64_t mask) noexcept {
    return _mm512_maskz_loadu_epi8(mask, reinterpret_cast<const void*>(source));
  }
  static void store(Address target, __m512i bytes) noexcept {
    _mm512_storeu_si512(reinterpret_cast<void*>(target), bytes);
  }
  static void store(Address target, std::uint64_t mask, __m512i bytes) noexcept {
    _mm512_mask_storeu_epi8(reinterpret_cast<void*>(target), mask, bytes);
  }

  /// The same for a quarter or a half of a line.
  template <int Bytes>
  static Word<Bytes> load_part(Address source, std::uint32_t mask) noexcept {
    const auto* from = reinterpret_cast<const void*>(source);
    if constexpr (Bytes == 16) {
      return reinterpret_cast<Word<16>>(_mm_maskz_loadu_epi8(static_cast<__mmask16>(mask), from));
    } else {
      return reinterpret_cast<Word<32>>(_mm256_maskz_loadu_epi8(mask, from));
    }
  }
  static void store_part(Address target, std::uint32_t mask, Word<16> bytes) noexcept {
    _mm_mask_storeu_epi8(reinterpret_cast<void*>(target), static_cast<__mmask16>(mask),
                         reinterpret_cast<__m128i>(bytes));
  }
  static void store_part(Address target, std::uint32_t mask, Word<32> bytes) noexcept {
    _mm256_mask_storeu_epi8(reinterpret_cast<void*>(target), mask,
                            reinterpret_cast<__m256i>(bytes));
  }
};

}  // namespace
}  // namespace weft::detail::avx512
