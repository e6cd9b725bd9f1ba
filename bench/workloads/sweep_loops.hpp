#pragma once

#include <array>
#include <span>

#include "workloads/hand_loop.hpp"

// The sweep's hand loops, each with the sizes that are compiled into it.
namespace weft::bench {

struct SizedLoops {
  int bytes;
  int parameter;  ///< A second compiled-in number, where the table has one.
  HandLoops loops;
};

inline constexpr int longest_block = 300;

/// Blocks of 1 to `longest_block` bytes, in that order, at any stride.
extern const std::span<const SizedLoops> block_loops;

/// Elements of 1 to 16 bytes. The parameter is the stride.
extern const std::span<const SizedLoops> element_loops;

/// Blocks at listed offsets, which count blocks.
extern const std::span<const SizedLoops> list_loops;

/// Runs of elements at listed offsets and of listed lengths, both counting elements.
extern const std::span<const SizedLoops> ragged_loops;

/// The same with a memcpy for each run in place of a loop.
extern const std::span<const SizedLoops> ragged_memcpy_loops;

/// Two loops with any strides.
extern const std::span<const SizedLoops> nested_loops;

/// Transposes. The parameter is the number of columns.
extern const std::span<const SizedLoops> few_column_loops;

/// Transposes of `wide_columns` columns. The parameter is the number of rows.
extern const std::span<const SizedLoops> few_row_loops;
inline constexpr int wide_columns = 1999;

struct Field {
  int offset;
  int element;  ///< 1, 2, 4 or 8 bytes.
  int length;
};

struct StructShape {
  std::array<Field, 12> fields;  ///< In packed order.
  int count;
  int extent;
};

struct StructLoops {
  StructShape shape;
  HandLoops loops;
};

/// Arrays of random structs of up to 256 bytes.
extern const std::span<const StructLoops> struct_loops;

}  // namespace weft::bench
