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
  constexpr Count band = 16 > Shape::rows ? 16 : Shape::rows;
  // A tile at an edge moves back to fit, and writes some elements twice.
  for (Count top = 0; top < matrix.rows; top += band) {
    const Count bottom = top + band < matrix.rows ? top + band : matrix.rows;
    for (Count left = 0; left < matrix.columns; left += Shape::side) {
      const Count column =
          left + Shape::side < matrix.columns ? left : matrix.columns - Shape::side;
      for (Count next = top; next < bottom; next += Shape::rows) {
        const Count row = next + Shape::rows < matrix.rows ? next : matrix.rows - Shape::rows;
        Shape::transpose(
            matrix.target + column * matrix.target_stride + row * Size, matrix.target_stride,
            matrix.source + row * matrix.source_stride + column * Size, matrix.source_stride);
      }
    }
  }
}

// With the number of streams known, the compiler finds the shuffles for these two.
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
#pragma GCC unroll 4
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
#pragma GCC unroll 4
    for (int row = 0; row < Rows; ++row) {
      target[column * Rows + row].value = sources[row][column].value;
    }
  }
}

template <int Width, int Shift = 0>
void add_matrix_kernels(MoveTable& table) noexcept {
  constexpr int size = 1 << Shift;
  table.transpose[Shift] = transpose<size, Width>;
  table.deinterleave[Shift][2] = deinterleave<size, 2>;
  table.deinterleave[Shift][3] = deinterleave<size, 3>;
  table.deinterleave[Shift][4] = deinterleave<size, 4>;
  table.interleave[Shift][2] = interleave<size, 2>;
  table.interleave[Shift][3] = interleave<size, 3>;
  table.interleave[Shift][4] = interleave<size, 4>;
  if constexpr (Shift + 1 < matrix_sizes) {
    add_matrix_kernels<Width, Shift + 1>(table);
  }
}

}  // namespace
}  // namespace weft::detail
