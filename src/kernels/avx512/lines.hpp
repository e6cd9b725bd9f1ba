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
  static void move_lane(Address target, Address source, std::uint16_t mask) noexcept {
    _mm_mask_storeu_epi8(reinterpret_cast<void*>(target), mask,
                         _mm_maskz_loadu_epi8(mask, reinterpret_cast<const void*>(source)));
  }
};

}  // namespace
}  // namespace weft::detail::avx512
