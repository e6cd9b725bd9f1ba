#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "workloads/hand_loop.hpp"

// Hand loops: nested loops in packed order, block sizes known at compile time, bounds in locals,
// and restrict pointers so that no byte store forces a reload. All of it has internal linkage, as
// each file that includes it may be built for another instruction set.
namespace weft::bench {
namespace {

using Int = std::int64_t;
using From = const std::byte* __restrict;
using To = std::byte* __restrict;

/// As a stride: take it from the Shape.
constexpr Int at_run_time = 0;

template <Direction Way>
[[gnu::always_inline]] inline void copy(From from, To to, Int memory, Int packed, Int bytes) {
  if constexpr (Way == Direction::pack) {
    std::memcpy(to + packed, from + memory, bytes);
  } else {
    std::memcpy(to + memory, from + packed, bytes);
  }
}

/// `Bytes` bytes at `Offset`, moved `Step` bytes at a time.
template <Int Bytes, Int Offset = 0, Int Step = Bytes>
struct Block {
  static constexpr Int bytes = Bytes;

  template <Direction Way>
  [[gnu::always_inline]] static void move(From from, To to, Int memory, Int packed) {
    if constexpr (Bytes > 512) {
      Int hidden = Bytes;
      asm("" : "+r"(hidden));  // Some tunings would inline `rep movs`; the C library is faster.
      copy<Way>(from, to, memory + Offset, packed, hidden);
    } else {
      for (Int at = 0; at < Bytes; at += Step) {
        copy<Way>(from, to, memory + Offset + at, packed + at, Step);
      }
    }
  }
};

/// The fields of a struct.
template <typename... Blocks>
struct Record {
  static constexpr Int bytes = (Blocks::bytes + ...);

  template <Direction Way>
  [[gnu::always_inline]] static void move(From from, To to, Int memory, Int packed) {
    ((Blocks::template move<Way>(from, to, memory, packed), packed += Blocks::bytes), ...);
  }
};

/// A short stride that is compiled in lets the compiler vectorise. With a long one its attempt is
/// slower than the plain loop.
template <typename Item, Int Stride = at_run_time>
struct Strided {
  template <Direction Way>
  static void run(From from, To to, const Shape& shape) {
    const Int count = shape.counts[0];
    const Int stride = Stride == at_run_time ? shape.strides[0] : Stride;
    for (Int i = 0; i < count; ++i) {
      Item::template move<Way>(from, to, i * stride, i * Item::bytes);
    }
  }
};

template <typename Item, Int OuterStride = at_run_time, Int InnerStride = at_run_time>
struct Nested {
  template <Direction Way>
  static void run(From from, To to, const Shape& shape) {
    const Int outer = shape.counts[0];
    const Int inner = shape.counts[1];
    const Int outer_stride = OuterStride == at_run_time ? shape.strides[0] : OuterStride;
    const Int inner_stride = InnerStride == at_run_time ? shape.strides[1] : InnerStride;
    for (Int i = 0; i < outer; ++i) {
      for (Int j = 0; j < inner; ++j) {
        Item::template move<Way>(from, to, i * outer_stride + j * inner_stride,
                                 (i * inner + j) * Item::bytes);
      }
    }
  }
};

/// Items at listed offsets, which count units of `Unit` bytes.
template <typename Item, Int Unit = Item::bytes>
struct Listed {
  template <Direction Way>
  static void run(From from, To to, const Shape& shape) {
    const Int count = shape.counts[0];
    const std::int32_t* __restrict offsets = shape.offsets;
    for (Int i = 0; i < count; ++i) {
      Item::template move<Way>(from, to, offsets[i] * Unit, i * Item::bytes);
    }
  }
};

template <typename Pack, typename Unpack = Pack>
constexpr HandLoops loops_of{Pack::template run<Direction::pack>,
                             Unpack::template run<Direction::unpack>};

}  // namespace
}  // namespace weft::bench
