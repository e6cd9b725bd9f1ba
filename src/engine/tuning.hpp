#pragma once

#include "kernels/isa.hpp"
#include "weft/count.hpp"

namespace weft::detail {

/// Every threshold on which the choice of a kernel depends.
struct Tuning {
  /// Runs up to this long are fixed-width moves; longer ones get a pass of their own.
  Count longest_fixed_run = 64;
  /// From this length libc's memcpy is worth its call. It then uses `rep movsb`, which on CPUs as
  /// recent as VBMI beats vector moves much sooner.
  static constexpr Count memcpy_from(Isa isa) noexcept {
    return isa == Isa::avx512_vbmi ? 2176 : 8192;
  }
  /// A ragged list whose runs average this much is mostly long runs.
  Count long_mean_run = 256;
  /// Stores this far apart are fastest one to a loop turn, where the CPU can follow their stride.
  Count page_stride = 4096;
  /// So are units of several moves that lie further apart than this.
  Count unrolled_stride = 128;
  /// Short runs up to this far apart take one vector move each. Masked stores at longer strides
  /// took up to twice as long as plain ones on Zen 5.
  Count close_stride = 256;
  /// From this stride, runs of 49 to 64 bytes are unpacked in moves of 16.
  Count splitting_stride = 512;
  /// A list counts as scattered if this many of its first entries average a page's stride.
  Count sampled_entries = 16;
  /// An inner loop of up to this many turns is cut into passes. Intel's prefetchers follow a pass's
  /// one stride, but lose a loop that keeps jumping to the next row.
  static constexpr Count longest_row_in_passes(Vendor vendor) noexcept {
    return vendor == Vendor::intel ? 8 : 4;
  }
  /// A unit of several passes is moved in chunks of about this much memory, which stay in L1.
  Count chunk_bytes = 8192;
  Count least_chunk_units = 32;

  /// Byte shuffles and permutes serve strides up to this,
  Count longest_period = 512;
  /// and calls of at least this many packed bytes.
  Count table_kernels_from = 512;
  /// A shuffle is used if it takes fewer cycles than fixed-width moves, as measured on Zen 3.
  double move_cycles = 0.75;
  double shuffle_load_cycles = 0.55;
  double shuffle_store_cycles = 0.7;
  double turn_cycles = 0.3;
  /// So is a permute, as measured on Zen 5.
  double line_move_cycles = 1.4;
  double passes_slowdown = 1.5;
  double permute_access_cycles = 0.9;
  double permute_pick_cycles = 0.3;
  /// On Ice Lake, where a masked store that splits two cache lines is slow.
  double intel_access_cycles = 1.0;
  double intel_pick_cycles = 0.4;
  double intel_split_store_cycles = 1.5;
  /// How far ahead permutes prefetch their target: Zen 5 does not do so for masked stores.
  Count prefetch_bytes = 1536;
  /// A longer group of permutes repeats more at the ends, so it must take under this of the time.
  double longer_group_gain = 0.95;

  /// Columns at most this far apart share cache lines, and are moved together.
  Count widest_column = 64;
  /// Columns that no register tile serves are moved in bands of this many rows.
  Count band_rows = 128;
  /// Rows a multiple of this apart share a few sets of the L1 cache, which holds fewer of them.
  Count colliding_stride = 512;
  Count colliding_band_rows = 16;
  /// On Intel, transposes of this size prefetch their target. In L2, that pays only for elements
  /// of 16 bytes.
  Count prefetched_matrix_bytes = Count{1} << 19;
  /// From this size of one matrix they bypass the caches. That breaks even if the bytes are read at
  /// once, and gains if not. Short target rows have too many edges, which cannot be streamed.
  Count streamed_matrix_bytes = Count{1} << 22;
  Count streamed_row_bytes = 1024;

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

  /// A vector of up to this many blocks gets its plan on its second use.
  Count unplanned_blocks = 128;

  /// The least work that is worth a thread.
  Count bytes_per_thread = Count{1} << 18;
};

inline constexpr Tuning tuning;

}  // namespace weft::detail
