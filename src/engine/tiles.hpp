#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "engine/items.hpp"
#include "engine/parallel.hpp"
#include "engine/tuning.hpp"
#include "kernels/dense.hpp"
#include "type/signature_walk.hpp"

// Work on values is done on dense bytes: a piece of the packed stream small enough for the L1
// cache is gathered, worked on and scattered.
namespace weft::detail {

struct alignas(64) Tile {
  std::array<std::byte, tuning.tile_bytes> bytes;
};

/// Bytes `range` of the packed stream: where they are if they form one run, or else in `tile`.
inline std::byte* dense_bytes(const Items& items, ByteRange range, Tile& tile) noexcept {
  if (std::byte* run = items.single_run()) {
    return run + range.first;
  }
  items.gather(range, tile.bytes.data());
  return tile.bytes.data();
}

/// Cuts the native packed stream between its predefined values, and between small structs.
class Cutter {
 public:
  /// With no `root`, it cuts anywhere.
  explicit Cutter(const Symbol* root) noexcept : root_(root) {}

  /// Fixed borders, at most a tile apart, for going through the stream in either direction. These
  /// give the next one after the border `at`, or else `end`, and the last one before `at`.
  [[nodiscard]] Count border_after(Count at, Count end) const noexcept {
    return std::min(end, cut((at + longest_unit) / spacing * spacing + spacing));
  }
  [[nodiscard]] Count border_before(Count at) const noexcept {
    const Count near = (at + longest_unit) / spacing * spacing;
    return cut(near) < at ? cut(near) : cut(near - spacing);
  }

  template <typename Body>
  void for_each_tile(ByteRange range, Body body) const noexcept {
    while (range.size() > 0) {
      const Count end =
          range.size() <= tuning.tile_bytes ? range.end : cut(range.first + tuning.tile_bytes);
      body(ByteRange{range.first, end});
      range.first = end;
    }
  }

  /// Calls `body` with each thread's share of `range`.
  template <typename Body>
  void share(ByteRange range, int threads, Body body) const noexcept {
    if (threads == 1) {
      body(range);
      return;
    }
    const auto border = [&](Count at) {
      return at == range.end ? at : std::max(cut(at), range.first);
    };
    in_parallel(range, threads, tuning.tile_bytes,
                [&](ByteRange part) { body(ByteRange{border(part.first), border(part.end)}); });
  }

 private:
  static constexpr Count longest_unit = tuning.tile_bytes / 4;
  static constexpr Count spacing = tuning.tile_bytes - longest_unit;

  [[nodiscard]] Count cut(Count at) const noexcept {
    const auto is_unit = [](const Symbol& symbol) { return symbol.tally.bytes <= longest_unit; };
    return root_ == nullptr ? at : locate(*root_, in_bytes, at, is_unit).before.bytes;
  }

  const Symbol* root_;
};

/// Where a field lies in one buffer.
template <typename Byte>
struct Rows {
  Byte* start;
  Count value_size;
  Count stride;
};

/// Applies `loop` to `rows` rows of `values` values, along the direction that takes fewer calls.
inline void run_loop(const Loop& loop, Rows<const std::byte> in, Rows<std::byte> out, Count values,
                     Count rows) noexcept {
  if (values >= std::min(rows, tuning.dense_row_values)) {
    for (Count row = 0; row < rows; ++row) {
      loop.dense(in.start + row * in.stride, out.start + row * out.stride, values);
    }
    return;
  }
  for (Count value = 0; value < values; ++value) {
    loop.strided(in.start + value * in.value_size, in.stride, out.start + value * out.value_size,
                 out.stride, rows);
  }
}

}  // namespace weft::detail
