#pragma once

#include <utility>

#include "kernels/portable/bytes.hpp"

namespace weft::detail {
namespace {

/// Every instruction set shuffles fastest inside lanes of this many bytes.
inline constexpr int lane_bytes = 16;

/// What the compiler's vectors hold of an element of `Size` bytes: all of it, or a half.
template <int Size>
using Piece = Word<(Size < 8 ? Size : 8)>;

/// A vector of lanes that lie `stride` apart. The loads do the work of crossing lanes.
template <typename Element, int Bytes, int Lane = lane_bytes>
[[gnu::always_inline]] inline Vector<Element, Bytes> load_lanes(Address source,
                                                                Count stride) noexcept {
  if constexpr (Bytes == Lane) {
    return load<Vector<Element, Bytes>>(source);
  } else {
    const auto low = load_lanes<Element, Bytes / 2, Lane>(source, stride);
    const auto high =
        load_lanes<Element, Bytes / 2, Lane>(source + Bytes / 2 / Lane * stride, stride);
    return [&]<int... I>(std::integer_sequence<int, I...>) {
      return __builtin_shufflevector(low, high, I...);
    }(std::make_integer_sequence<int, Bytes / sizeof(Element)>{});
  }
}

}  // namespace
}  // namespace weft::detail
