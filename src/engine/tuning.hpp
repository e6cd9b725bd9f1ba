#pragma once

#include "weft/count.hpp"

namespace weft::detail {

/// Every threshold on which the choice of a kernel depends.
struct Tuning {
  /// Runs up to this many vectors long are fixed-width moves; longer ones go through a loop.
  Count moves_per_run = 4;
  /// From this length libc's memcpy is worth its call.
  Count memcpy_from = 8192;
  /// A unit of several passes is moved in chunks of about this much memory, which stay in L1.
  Count chunk_bytes = 4096;
  Count least_chunk_units = 16;

  /// Byte shuffles and permutes serve strides up to this,
  Count longest_period = 512;
  /// and calls of at least this many packed bytes.
  Count table_kernels_from = 512;
  /// A permute is used if it replaces at least this many fixed-width moves a line.
  Count moves_per_line = 3;

  /// Columns at most this far apart share cache lines, and are moved together.
  Count widest_column = 64;
  /// Columns that no register tile serves are moved in bands of this many rows.
  Count band_rows = 16;

  /// Reductions, copies and conversions work on this much of the packed stream at a time,
  Count tile_bytes = 8192;
  /// and a user's function on this much, if the values have to be aligned for it.
  Count user_op_bytes = 2048;
  /// A struct's member with fewer values is worked on across the structs, with a stride.
  Count dense_row_values = 8;
  /// From this length, mixed structs change byte order by shuffles and not member by member.
  Count mirror_bytes = 96;
  /// From this length, it is worth a second plan that changes byte order while it moves.
  Count swapping_kernels_from = 4096;

  /// The least work that is worth a thread.
  Count bytes_per_thread = Count{1} << 18;
};

inline constexpr Tuning tuning;

}  // namespace weft::detail
