#include "engine/byte_tables.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <vector>

#include "engine/tuning.hpp"

namespace weft::detail {
namespace {

constexpr int gap = std::numeric_limits<int>::max();

/// For a period of the target and `extra` bytes more, each byte's position in the source, or `gap`.
/// Positions on both sides count from the unit's lowest byte.
std::vector<int> source_positions(Direction way, const ShortPeriod& loop, Count extra) {
  const Node& unit = loop.period.unit();
  const Sides<Count> strides = sides(way, loop.stride, unit.size);
  std::vector<int> positions(static_cast<std::size_t>(strides.target + extra), gap);
  for (const Period::Stretch& run : loop.period.runs()) {
    const Sides<Count> start = sides(way, run.offset - unit.low, run.position);
    for (Count i = 0; i < run.size; ++i) {
      positions[start.target + i] = static_cast<int>(start.source + i);
    }
  }
  for (Count i = strides.target; i < std::ssize(positions); ++i) {
    const int before = positions[i - strides.target];
    positions[i] = before == gap ? gap : before + static_cast<int>(strides.source);
  }
  return positions;
}

Count least_units(const ShortPeriod& loop) noexcept {
  return tuning.table_kernels_from / loop.period.unit().size + 1;
}

std::optional<Method> permute(RoutineStore& store, Direction way, const ShortPeriod& loop) {
  const Node& unit = loop.period.unit();
  const Sides<Count> strides = sides(way, loop.stride, unit.size);
  // Where units interleave, a byte of memory does not belong to the period that it lies in.
  if ((way == unpacking && unit.span() > loop.stride) ||
      loop.moves * line_bytes < tuning.moves_per_line * strides.target) {
    return std::nullopt;
  }
  const std::vector<int> positions = source_positions(way, loop, line_bytes);
  std::vector<Permute::Line> lines(static_cast<std::size_t>(strides.target));
  int widest = 0;
  std::uint64_t data = 0;
  for (Count phase = std::ssize(positions) - 1; phase >= 0; --phase) {
    data = data << 1U | (positions[phase] == gap ? 0 : 1);
    if (phase < strides.target && data != 0) {
      int low = gap;
      int high = 0;
      for (const int position : std::span(positions).subspan(phase, line_bytes)) {
        low = std::min(low, position);
        high = std::max(high, position == gap ? 0 : position);
      }
      lines[phase] = {data, low};
      widest = std::max(widest, high - low);
    }
  }
  const auto size_class = std::bit_width(static_cast<unsigned>(widest / line_bytes));
  if (size_class >= std::ssize(store.kernels().permute[way])) {
    return std::nullopt;
  }

  const auto kept_lines = store.make_array<Permute::Line>(lines.size());
  std::ranges::copy(lines, kept_lines.begin());
  const auto picks = store.make_array<std::uint8_t>(positions.size());
  std::ranges::transform(positions, picks.begin(),
                         [](int position) { return static_cast<std::uint8_t>(position); });
  const Sides<Count> lows = sides<Count>(way, unit.low, 0);
  const Sides<Count> spans = sides(way, unit.span(), unit.size);
  auto& routine = store.make<Permute>();
  routine.kernel = store.kernels().permute[way][size_class];
  routine.rest = loop.plain.routine;
  routine.least_units = least_units(loop);
  routine.target_low = lows.target;
  routine.source_low = lows.source;
  routine.target_span = spans.target;
  routine.source_span = spans.source;
  routine.target_stride = strides.target;
  routine.source_stride = strides.source;
  routine.phase_step = line_bytes % strides.target;
  routine.source_step = line_bytes / strides.target * strides.source;
  routine.lines = kept_lines.data();
  routine.picks = picks.data();
  return Method{&routine, Family::permute, loop.plain.family, routine.least_units};
}

/// Sets up store number `store` to make as many bytes as `loads` loads give, from packed position
/// `first` on. Returns the position after them.
Count fill_store(Shuffle& shuffle, int store, int loads, Count first,
                 std::span<const int> positions) {
  std::array<int, shuffle_bytes> sorted{};
  std::array<int, max_shuffle_loads> windows{};
  int count = 0;
  for (; count < shuffle_bytes; ++count) {
    const int position = positions[first + count];
    int place = count;
    for (; place > 0 && sorted[place - 1] > position; --place) {
      sorted[place] = sorted[place - 1];
    }
    sorted[place] = position;
    std::array<int, shuffle_bytes> starts{sorted[0]};
    int needed = 1;
    for (const int byte : std::span(sorted).first(count + 1)) {
      if (byte >= starts[needed - 1] + shuffle_bytes) {
        starts[needed++] = byte;
      }
    }
    if (needed > loads) {
      break;
    }
    std::copy_n(starts.begin(), loads, windows.begin());
  }
  shuffle.store_offsets[store] = first;
  for (int load = 0; load < loads; ++load) {
    shuffle.load_offsets[store][load] = windows[load];
    for (int i = 0; i < shuffle_bytes; ++i) {
      const int pick = positions[first + i] - windows[load];
      const bool here = i < count && pick >= 0 && pick < shuffle_bytes;
      shuffle.picks[store][load][i] = static_cast<std::int8_t>(here ? pick : -1);
    }
  }
  return first + count;
}

double shuffle_cycles(int stores, int loads) noexcept {
  return tuning.turn_cycles +
         stores * (tuning.shuffle_store_cycles + loads * tuning.shuffle_load_cycles);
}

std::optional<Method> shuffle(RoutineStore& store, const ShortPeriod& loop) {
  const Node& unit = loop.period.unit();
  if (unit.size > Count{max_shuffle_stores} * shuffle_bytes) {
    return std::nullopt;
  }
  const std::vector<int> positions =
      source_positions(packing, loop, Count{max_shuffle_stores} * shuffle_bytes);
  Shuffle best;
  double least_cycles = tuning.move_cycles * static_cast<double>(loop.moves);
  for (int loads = 1; loads <= max_shuffle_loads; ++loads) {
    Shuffle trial;
    Count made = 0;
    Count read_end = 0;
    for (int stores = 1; stores <= max_shuffle_stores; ++stores) {
      trial.kernel = store.kernels().shuffle[stores - 1][loads - 1];
      const Count write_end = made + shuffle_bytes;
      made = fill_store(trial, stores - 1, loads, made, positions);
      read_end =
          std::max(read_end, std::ranges::max(trial.load_offsets[stores - 1]) + shuffle_bytes);
      trial.group_units = made / unit.size;
      if (trial.kernel != nullptr &&
          shuffle_cycles(stores, loads) < least_cycles * static_cast<double>(trial.group_units)) {
        least_cycles = shuffle_cycles(stores, loads) / static_cast<double>(trial.group_units);
        const Count units_written = (write_end + unit.size - 1) / unit.size;
        const Count units_read = (read_end - unit.span() + loop.stride - 1) / loop.stride + 1;
        trial.spare_units = std::max(units_written, units_read) - trial.group_units;
        best = trial;
      }
    }
  }
  if (best.kernel == nullptr) {
    return std::nullopt;
  }
  for (auto& offsets : best.load_offsets) {
    for (Count& offset : offsets) {
      offset += unit.low;
    }
  }
  // Going back a few units can leave the loads aligned from then on.
  std::ranges::fill(best.first_advance, static_cast<std::uint8_t>(best.group_units));
  for (Count units = 1; units <= best.group_units; ++units) {
    const auto residue = static_cast<std::uint64_t>(-best.load_offsets[0][0] - units * loop.stride);
    best.first_advance[residue % shuffle_bytes] = static_cast<std::uint8_t>(units);
  }
  best.rest = loop.plain.routine;
  best.least_units = std::max(least_units(loop), best.spare_units + best.group_units);
  best.target_stride = unit.size;
  best.source_stride = loop.stride;
  return Method{&(store.make<Shuffle>() = best), Family::shuffle, loop.plain.family,
                best.least_units};
}

std::optional<Method> decimate(RoutineStore& store, const ShortPeriod& loop) {
  const Node& unit = loop.period.unit();
  const auto size = static_cast<std::uint64_t>(unit.size);
  if (unit.kind != NodeKind::run || !std::has_single_bit(size) || unit.size >= widest_move ||
      (loop.stride != 2 * unit.size && loop.stride != 4 * unit.size)) {
    return std::nullopt;
  }
  auto& routine = store.make<BulkRoutine>();
  routine.kernel = store.kernels().decimate[std::countr_zero(size)][loop.stride / unit.size / 4];
  routine.rest = loop.plain.routine;
  routine.least_units = least_units(loop);
  return Method{&routine, Family::decimate, loop.plain.family, routine.least_units};
}

}  // namespace

std::optional<Method> pick_bytes(RoutineStore& store, Direction way, const ShortPeriod& loop) {
  if (const auto method = way == packing ? decimate(store, loop) : std::nullopt) {
    return method;
  }
  if (store.kernels().permute[way][0] != nullptr) {
    if (const auto method = permute(store, way, loop)) {
      return method;
    }
  }
  if (way == packing && store.kernels().shuffle[max_shuffle_stores - 1][0] != nullptr) {
    return shuffle(store, loop);
  }
  return std::nullopt;
}

}  // namespace weft::detail
