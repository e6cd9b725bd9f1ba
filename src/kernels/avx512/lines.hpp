#pragma once

#include <immintrin.h>

#include <cstdint>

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
  /// A narrower move crosses fewer lines.
  template <int Bytes>
  static void move(Address target, Address source, std::uint64_t mask) noexcept {
    void* const to = reinterpret_cast<void*>(target);
    const void* const from = reinterpret_cast<const void*>(source);
    if constexpr (Bytes == 16) {
      const auto low = static_cast<__mmask16>(mask);
      _mm_mask_storeu_epi8(to, low, _mm_maskz_loadu_epi8(low, from));
    } else if constexpr (Bytes == 32) {
      const auto low = static_cast<__mmask32>(mask);
      _mm256_mask_storeu_epi8(to, low, _mm256_maskz_loadu_epi8(low, from));
    } else {
      store(target, mask, load(source, mask));
    }
  }
};

}  // namespace
}  // namespace weft::detail::avx512
