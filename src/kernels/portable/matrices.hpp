#pragma once

#include <utility>

#include "kernels/move_table.hpp"
#include "kernels/portable/bytes.hpp"

namespace weft::detail {
namespace {

/// Shuffles stay inside lanes of this many bytes, where every instruction set does them fastest.
inline constexpr int lane_bytes = 16;

/// A tile of `side` columns, and `side` rows for each lane of a `Width`-byte vector.
template <int Size, int Width>
struct Tile {
  static constexpr int side = lane_bytes / Size;
  static constexpr int rows = Width / Size;
  using Element = Word<(Size < 8 ? Size : 8)>;
  using Row = Vector<Element, Width>;
  static constexpr int elements = Width / sizeof(Element);

  /// One lane from each of several rows. The loads do the work of crossing lanes.
  template <int Bytes>
  [[gnu::always_inline]] static Vector<Element, Bytes> load_lanes(Address source,
                                                                  Count stride) noexcept {
    if constexpr (Bytes == lane_bytes) {
      return load<Vector<Element, Bytes>>(source);
    } else {
      const auto low = load_lanes<Bytes / 2>(source, stride);
      const auto high = load_lanes<Bytes / 2>(source + Bytes / 2 / lane_bytes * stride, stride);
      return [&]<int... I>(std::integer_sequence<int, I...>) {
        return __builtin_shufflevector(low, high, I...);
      }(std::make_integer_sequence<int, Bytes / sizeof(Element)>{});
    }
  }

  /// In each lane, alternates the elements of one half of `even` with those of `odd`.
  template <int Half>
  [[gnu::always_inline]] static Row zip(const Row& even, const Row& odd) noexcept {
    return [&]<int... I>(std::integer_sequence<int, I...>) {
      return __builtin_shufflevector(
          even, odd, (I / side * side + Half * side / 2 + I % side / 2 + I % 2 * elements)...);
    }(std::make_integer_sequence<int, elements>{});
  }

  [[gnu::always_inline]] static void transpose(Address target, Count target_stride, Address source,
                                               Count source_stride) noexcept {
    Row now[side];
#pragma GCC unroll 16
    for (int i = 0; i < side; ++i) {
      now[i] = load_lanes<Width>(source + i * source_stride, side * source_stride);
    }
    if constexpr (side > 1) {
#pragma GCC unroll 4
      for (int step = 1; step < side; step *= 2) {
        Row next[side];
#pragma GCC unroll 8
        for (int i = 0; i < side / 2; ++i) {
          next[2 * i] = zip<0>(now[i], now[i + side / 2]);
          next[2 * i + 1] = zip<1>(now[i], now[i + side / 2]);
        }
#pragma GCC unroll 16
        for (int i = 0; i < side; ++i) {
          now[i] = next[i];
        }
      }
    }
#pragma GCC unroll 16
    for (int i = 0; i < side; ++i) {
      store(target + i * target_stride, now[i]);
    }
  }
};

template <int Size, int Width>
void transpose(const Matrix& given) noexcept {
  using Shape = Tile<Size, Width>;
  if constexpr (Width > lane_bytes) {
    if (given.rows < Shape::rows) {
      transpose<Size, Width / 2>(given);
      return;
    }
  }
  const Matrix matrix = given;
  // A strip of one or two cache lines runs down a band of rows, so that each source line is used
  // up at once and each target row is written in long stretches, even where strides collide.
  constexpr Count band = 256;
  constexpr Count strip = (Size < 8 ? 1 : 2) * line_bytes / Size;
  // A tile at an edge moves back to fit, and writes some elements twice.
  const Count last_row = matrix.rows - Shape::rows;
  const Count last_column = matrix.columns - Shape::side;
  for (Count top = 0; top < matrix.rows; top += band) {
    const Count bottom = top + band < matrix.rows ? top + band : matrix.rows;
    for (Count left = 0; left < matrix.columns; left += strip) {
      const Count right = left + strip < matrix.columns ? left + strip : matrix.columns;
      for (Count next_row = top; next_row < bottom; next_row += Shape::rows) {
        const Count row = next_row < last_row ? next_row : last_row;
        for (Count next_column = left; next_column < right; next_column += Shape::side) {
          const Count column = next_column < last_column ? next_column : last_column;
          Shape::transpose(
              matrix.target + column * matrix.target_stride + row * Size, matrix.target_stride,
              matrix.source + row * matrix.source_stride + column * Size, matrix.source_stride);
        }
      }
    }
  }
}

// With the number of streams known, the compiler finds the shuffles for these three.
template <int Size, int Columns>
void deinterleave(const Matrix& matrix) noexcept {
  const auto* source = reinterpret_cast<const Unaligned<Word<Size>>*>(matrix.source);
  Unaligned<Word<Size>>* targets[Columns];
  for (int column = 0; column < Columns; ++column) {
    targets[column] =
        reinterpret_cast<Unaligned<Word<Size>>*>(matrix.target + column * matrix.target_stride);
  }
  const Count rows = matrix.rows;
#pragma omp simd
  for (Count row = 0; row < rows; ++row) {
#pragma GCC unroll 8
    for (int column = 0; column < Columns; ++column) {
      targets[column][row].value = source[row * Columns + column].value;
    }
  }
}

template <int Size, int Rows>
void interleave(const Matrix& matrix) noexcept {
  auto* target = reinterpret_cast<Unaligned<Word<Size>>*>(matrix.target);
  const Unaligned<Word<Size>>* sources[Rows];
  for (int row = 0; row < Rows; ++row) {
    sources[row] =
        reinterpret_cast<const Unaligned<Word<Size>>*>(matrix.source + row * matrix.source_stride);
  }
  const Count columns = matrix.columns;
#pragma omp simd
  for (Count column = 0; column < columns; ++column) {
#pragma GCC unroll 8
    for (int row = 0; row < Rows; ++row) {
      target[column * Rows + row].value = sources[row][column].value;
    }
  }
}

template <int Size, int Step, int Width>
void decimate(const Routine& routine, Address target, Address source, Count first,
              Count count) noexcept {
  if (const auto& bulk = static_cast<const BulkRoutine&>(routine); count < bulk.least_units) {
    bulk.rest->kernel(*bulk.rest, target, source, first, count);
    return;
  }
  for (; count > 0 && target % Width >= Size; --count, target += Size, source += Size * Step) {
    move<Size>(target, source);
  }
  auto* to = reinterpret_cast<Unaligned<Word<Size>>*>(target);
  const auto* from = reinterpret_cast<const Unaligned<Word<Size>>*>(source);
#pragma omp simd
  for (Count i = 0; i < count; ++i) {
    to[i].value = from[i * Step].value;
  }
}

template <int Width, int Shift = 0>
void add_matrix_kernels(MoveTable& table) noexcept {
  constexpr int size = 1 << Shift;
  table.transpose[Shift] = transpose<size, Width>;
  // For five to seven columns no shuffles are found, and tiles or bands are faster.
  [&]<int... Columns>(std::integer_sequence<int, Columns...>) {
    ((table.deinterleave[Shift][Columns] = deinterleave<size, Columns>), ...);
  }(std::integer_sequence<int, 2, 3, 4, 8>{});
  [&]<int... More>(std::integer_sequence<int, More...>) {
    ((table.interleave[Shift][2 + More] = interleave<size, 2 + More>), ...);
  }(std::make_integer_sequence<int, max_interleaved - 1>{});
  if constexpr (Shift + 1 < matrix_sizes) {
    table.decimate[Shift][0] = decimate<size, 2, Width>;
    table.decimate[Shift][1] = decimate<size, 4, Width>;
    add_matrix_kernels<Width, Shift + 1>(table);
  }
}

}  // namespace
}  // namespace weft::detail
