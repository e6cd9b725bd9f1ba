#include <immintrin.h>

#include "kernels/dense.hpp"

namespace weft::detail {
namespace {

template <int Width>
[[gnu::always_inline]] inline void store(std::uintptr_t to, const std::byte* from,
                                         __m128i picks) noexcept {
  const __m128i bytes =
      _mm_shuffle_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)), picks);
  __builtin_memcpy(reinterpret_cast<void*>(to), &bytes, Width);
}

template <int... Widths>
void unpack(const SwappingStores& stores, const std::byte* packed, std::uintptr_t memory,
            Count units) noexcept {
  // A copy, which the stores cannot alias, stays in registers.
  const SwappingStores own = stores;
#pragma GCC unroll 2
  for (; units > 0; --units, packed += own.packed_stride, memory += own.memory_stride) {
    const SwappingStores::Store* next = own.stores;
    ((store<Widths>(memory + next->to, packed + next->from,
                    _mm_loadu_si128(reinterpret_cast<const __m128i*>(next->picks))),
      ++next),
     ...);
  }
}

template <int Widest, int... Widths>
SwappingStores::Kernel choose(const SwappingStores& stores) noexcept {
  constexpr int chosen = sizeof...(Widths);
  if constexpr (chosen > 0) {
    if (chosen == stores.count) {
      return unpack<Widths...>;
    }
  }
  if constexpr (chosen < SwappingStores::most) {
    if (stores.stores[chosen].width == Widest) {
      return choose<Widest, Widths..., Widest>(stores);
    }
    if constexpr (Widest > 1) {
      return choose<Widest / 2, Widths...>(stores);
    }
  }
  return nullptr;
}

}  // namespace

SwappingStores::Kernel swapping_kernel_avx2(const SwappingStores& stores) noexcept {
  return choose<SwappingStores::window>(stores);
}

}  // namespace weft::detail
