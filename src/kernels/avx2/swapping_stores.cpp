#include <immintrin.h>

#include "kernels/dense.hpp"

namespace weft::detail {
namespace {

// The width of a store that reverses 4 bytes in an integer register. Those have store ports of
// their own on some cores.
constexpr int one_word = -4;

template <int Width>
[[gnu::always_inline]] inline void store(const SwappingStores::Store& how, const std::byte* packed,
                                         std::uintptr_t memory) noexcept {
  void* const to = reinterpret_cast<void*>(memory + how.to);
  if constexpr (Width == one_word) {
    std::uint32_t word = 0;
    __builtin_memcpy(&word, packed + how.from, sizeof(word));
    word = __builtin_bswap32(word);
    __builtin_memcpy(to, &word, sizeof(word));
  } else {
    const auto load = [](const void* from) {
      return _mm_loadu_si128(static_cast<const __m128i*>(from));
    };
    const __m128i bytes = _mm_shuffle_epi8(load(packed + how.from), load(how.picks));
    __builtin_memcpy(to, &bytes, Width);
  }
}

template <int... Widths>
void unpack(const SwappingStores& stores, const std::byte* packed, std::uintptr_t memory,
            Count units) noexcept {
  // A copy, which the stores cannot alias, stays in registers.
  SwappingStores::Store own[sizeof...(Widths)];
  for (std::size_t index = 0; index < sizeof...(Widths); ++index) {
    own[index] = stores.stores[index];
  }
  const Count packed_stride = stores.packed_stride;
  const Count memory_stride = stores.memory_stride;
#pragma GCC unroll 2
  for (; units > 0; --units, packed += packed_stride, memory += memory_stride) {
    const SwappingStores::Store* next = own;
    (store<Widths>(*next++, packed, memory), ...);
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
    const SwappingStores::Store& next = stores.stores[chosen];
    if constexpr (Widest == 4) {
      if (chosen + 1 == stores.count && next.width == 4 &&
          __builtin_memcmp(next.picks, "\3\2\1\0", 4) == 0) {
        return unpack<Widths..., one_word>;
      }
    }
    if (next.width == Widest) {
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
