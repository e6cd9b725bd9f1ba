#pragma once

#include "kernels/isa.hpp"
#include "kernels/routine.hpp"

namespace weft::detail {

/// Width class k moves 2^(k-1) bytes, and class 0 is no move.
inline constexpr int width_classes = 7;

/// A Pass's classes, widest first, are numbered by the combinatorial number system. So all shapes
/// without the widest class come before those with it.
inline constexpr int pass_shapes = 210;
inline constexpr int grid_shapes = 28;

/// Matrix kernels serve elements of 1, 2, 4, 8 and 16 bytes.
inline constexpr int matrix_sizes = 5;
inline constexpr int max_interleaved = 4;

/// The kernels that move bytes. Each instruction set overwrites the slots that it does better, and
/// a null slot means that other kernels do the job.
struct MoveTable {
  int widest_move;
  Kernel strided[pass_shapes];
  Kernel listed[2][pass_shapes];  ///< By Direction.
  Kernel grid[grid_shapes];       ///< For passes of one or two moves.
  Kernel strided_blocks;
  Kernel listed_blocks[2];
  Kernel ragged[2];
  Kernel shuffle[max_shuffle_stores][max_shuffle_loads];
  Kernel permute[2][3];  ///< By Direction, for lines drawn from 64, 128 and 256 bytes.
  /// Needs at least 16 bytes' worth of rows and of columns.
  MatrixKernel transpose[matrix_sizes];
  /// By the number of columns, when the source has no gaps.
  MatrixKernel deinterleave[matrix_sizes][max_interleaved + 1];
  /// By the number of rows, when the target has no gaps.
  MatrixKernel interleave[matrix_sizes][max_interleaved + 1];
};

/// The table for `active_isa()`.
const MoveTable& active_move_table() noexcept;

// Each is compiled for its instruction set.
namespace generic {
void add_moves(MoveTable& table) noexcept;
void add_transposes(MoveTable& table) noexcept;
}  // namespace generic
namespace avx2 {
void add_moves(MoveTable& table) noexcept;
void add_transposes(MoveTable& table) noexcept;
void add_shuffles(MoveTable& table) noexcept;
}  // namespace avx2
namespace avx512 {
void add_moves(MoveTable& table) noexcept;
void add_transposes(MoveTable& table) noexcept;
void add_permutes(MoveTable& table) noexcept;  ///< Needs VBMI.
}  // namespace avx512

}  // namespace weft::detail
