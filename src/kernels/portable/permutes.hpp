#pragma once

#include <cstdint>

#include "kernels/move_table.hpp"

// Byte permutes that fill whole aligned cache lines. `Lines` has the few AVX-512 instructions that
// this needs, so that tests can run it on a model of them where the CPU has none.
namespace weft::detail {
namespace {

/// A mask of the first `count` bytes of a line.
[[gnu::always_inline]] inline std::uint64_t first_bytes(Count count) noexcept {
  if (count >= line_bytes) {
    return ~std::uint64_t{0};
  }
  return count <= 0 ? 0 : (std::uint64_t{1} << count) - 1;
}

/// Draws a line from `Sources` lines' worth of bytes, which `load(offset)` gives.
template <typename Lines, int Sources, typename Load>
[[gnu::always_inline]] inline auto draw(const std::uint8_t* picks, Count window,
                                        Load load) noexcept {
  const auto places = Lines::subtract(Lines::load(reinterpret_cast<Address>(picks)),
                                      static_cast<std::uint8_t>(window));
  if constexpr (Sources == 1) {
    return Lines::permute(places, load(0));
  } else if constexpr (Sources == 2) {
    return Lines::permute(places, load(0), load(line_bytes));
  } else {
    return Lines::select_by_top_bit(
        places, Lines::permute(places, load(0), load(line_bytes)),
        Lines::permute(places, load(2 * line_bytes), load(3 * line_bytes)));
  }
}

template <typename Lines, Direction Way, int Sources>
void permute(const Routine& routine, Address target, Address source, Count first,
             Count count) noexcept {
  const Permute tables = static_cast<const Permute&>(routine);
  if (count < tables.least_units) {
    tables.rest->kernel(*tables.rest, target, source, first, count);
    return;
  }
  target += tables.target_low;
  source += tables.source_low;
  const Count target_size = (count - 1) * tables.target_stride + tables.target_span;
  const Count source_size = (count - 1) * tables.source_stride + tables.source_span;

  // At both ends, masks keep the loads and the store inside the units.
  const auto edge_line = [&](Count done, Count phase, Count period) {
    const Permute::Line line = tables.lines[phase];
    const Count window = period + line.source;
    Lines::store(target + done, line.data & first_bytes(target_size - done),
                 draw<Lines, Sources>(tables.picks + phase, line.source, [&](Count offset) {
                   return Lines::load(source + window + offset,
                                      first_bytes(source_size - window - offset));
                 }));
  };
  edge_line(0, 0, 0);

  auto done = static_cast<Count>(line_bytes - target % line_bytes);
  const auto periods =
      static_cast<std::uint32_t>(done) / static_cast<std::uint32_t>(tables.target_stride);
  Count phase = done - periods * tables.target_stride;
  Count period = periods * tables.source_stride;
  const auto advance = [&] {
    done += line_bytes;
    phase += tables.phase_step;
    period += tables.source_step;
    if (phase >= tables.target_stride) {
      phase -= tables.target_stride;
      period += tables.source_stride;
    }
  };

  while (done + line_bytes <= target_size) {
    const Permute::Line line = tables.lines[phase];
    const Count window = period + line.source;
    if (window + Sources * line_bytes > source_size) {
      break;
    }
    const auto bytes = draw<Lines, Sources>(tables.picks + phase, line.source, [&](Count offset) {
      return Lines::load(source + window + offset);
    });
    if constexpr (Way == packing) {
      Lines::store(target + done, bytes);
    } else {
      Lines::store(target + done, line.data, bytes);
    }
    advance();
  }
  while (done < target_size) {
    edge_line(done, phase, period);
    advance();
  }
}

template <typename Lines>
void add_line_permutes(MoveTable& table) noexcept {
  table.permute[packing][0] = permute<Lines, packing, 1>;
  table.permute[packing][1] = permute<Lines, packing, 2>;
  table.permute[packing][2] = permute<Lines, packing, 4>;
  table.permute[unpacking][0] = permute<Lines, unpacking, 1>;
  table.permute[unpacking][1] = permute<Lines, unpacking, 2>;
  table.permute[unpacking][2] = permute<Lines, unpacking, 4>;
}

}  // namespace
}  // namespace weft::detail
