#pragma once

#include <cstddef>

#include "kernels/move_table.hpp"
#include "kernels/portable/bytes.hpp"

// Runs whose length is known only at run time. `Copier` has the `width` of a vector, and a
// `copy_short` for lengths from 1 up to that.
namespace weft::detail {
namespace {

/// Two moves that overlap cover any length from `Bytes` to twice that.
template <int Bytes>
[[gnu::always_inline]] inline void move_ends(Address target, Address source,
                                             Count length) noexcept {
  move<Bytes>(target, source);
  move<Bytes>(target + length - Bytes, source + length - Bytes);
}

/// Copies short runs by size class.
template <int Width>
struct ClassCopier {
  static constexpr int width = Width;

  [[gnu::always_inline]] static void copy_short(Address target, Address source,
                                                Count length) noexcept {
    if (Width > 16 && length >= 16) {
      move_ends<16>(target, source, length);
    } else if (length >= 8) {
      move_ends<8>(target, source, length);
    } else if (length >= 4) {
      move_ends<4>(target, source, length);
    } else {
      move_ends<1>(target, source, length);
      move<1>(target + length / 2, source + length / 2);
    }
  }
};

/// One masked move serves every short length, so a ragged list has no branches to mispredict.
template <typename Lines>
struct MaskCopier {
  static constexpr int width = line_bytes;

  [[gnu::always_inline]] static void copy_short(Address target, Address source,
                                                Count length) noexcept {
    const std::uint64_t mask = ~std::uint64_t{0} >> (line_bytes - length);
    Lines::store(target, mask, Lines::load(source, mask));
  }
};

template <typename Copier>
[[gnu::always_inline]] inline void copy_run(Address target, Address source, Count length,
                                            Count memcpy_from) noexcept {
  constexpr Count width = Copier::width;
  if (length <= width) {
    Copier::copy_short(target, source, length);
  } else if (length <= 2 * width) {
    move_ends<width>(target, source, length);
  } else if (length <= 4 * width) {
    move_ends<width>(target, source, 2 * width);
    move_ends<width>(target + length - 2 * width, source + length - 2 * width, 2 * width);
  } else if (length < memcpy_from) {
    // Between the two ends the stores are aligned, as a split store costs more than a split load.
    move<width>(target, source);
    auto done = static_cast<Count>(width - target % width);
    for (; done < length - 4 * width; done += 4 * width) {
      Word<width> words[4];
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        words[i] = load<Word<width>>(source + done + i * width);
      }
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        store(target + done + i * width, words[i]);
      }
    }
    for (; done < length - width; done += width) {
      move<width>(target + done, source + done);
    }
    move<width>(target + length - width, source + length - width);
  } else {
    __builtin_memcpy(reinterpret_cast<void*>(target), reinterpret_cast<const void*>(source),
                     static_cast<std::size_t>(length));
  }
}

template <typename Copier>
void strided_blocks(const Routine& routine, Address target, Address source, Count /*first*/,
                    Count count) noexcept {
  const Pass pass = static_cast<const Pass&>(routine);
  target += pass.target_offsets[0];
  source += pass.source_offsets[0];
  for (; count > 0; --count, target += pass.target_stride, source += pass.source_stride) {
    if (pass.length > 2 * line_bytes) {
      // The CPU's own prefetching follows a block, but not the jump to the next.
      __builtin_prefetch(reinterpret_cast<const void*>(source + pass.source_stride));
      __builtin_prefetch(reinterpret_cast<const void*>(target + pass.target_stride));
    }
    copy_run<Copier>(target, source, pass.length, pass.memcpy_from);
  }
}

template <typename Copier, Direction Way>
void listed_blocks(const Routine& routine, Address target, Address source, Count first,
                   Count count) noexcept {
  const Pass pass = static_cast<const Pass&>(routine);
  target += pass.target_offsets[0];
  source += pass.source_offsets[0];
  for (Count i = 0; i < count; ++i) {
    const Address entry = Count{pass.list[first + i]};
    const Address to = Way == packing ? i : entry;
    const Address from = Way == packing ? entry : i;
    copy_run<Copier>(target + to * pass.target_stride, source + from * pass.source_stride,
                     pass.length, pass.memcpy_from);
  }
}

template <typename Copier, Direction Way>
void ragged(const Routine& routine, Address target, Address source, Count first,
            Count count) noexcept {
  const Ragged runs = static_cast<const Ragged&>(routine);
  Count start = runs.starts[first];
  (Way == packing ? target : source) -= start;
  for (Count i = first; i < first + count; ++i) {
    const Count offset = runs.offsets[i];
    const Count end = runs.starts[i + 1];
    copy_run<Copier>(target + (Way == packing ? start : offset),
                     source + (Way == packing ? offset : start), end - start, runs.memcpy_from);
    start = end;
  }
}

template <typename Copier>
void add_block_kernels(MoveTable& table) noexcept {
  table.blocks = {strided_blocks<Copier>,
                  {listed_blocks<Copier, packing>, listed_blocks<Copier, unpacking>}};
  table.ragged[packing] = ragged<Copier, packing>;
  table.ragged[unpacking] = ragged<Copier, unpacking>;
}

}  // namespace
}  // namespace weft::detail
