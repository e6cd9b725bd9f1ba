#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <iostream>
#include <memory>

#include "command.hpp"
#include "input.hpp"
#include "measure/table.hpp"
#include "weft/explain.hpp"
#include "weft/pack.hpp"
#include "weft/properties.hpp"
#include "weft/segments.hpp"
#include "workloads/layout_table.hpp"
#include "workloads/workload_trial.hpp"

namespace weft::cli {
namespace {

using namespace bench;

struct BenchOptions {
  std::optional<std::string> type;
  Count count = 1;
};

std::string time_standard_layouts() {
  std::vector<Result> results;
  for (const Workload& workload : standard_workloads()) {
    for (const Direction direction : both_directions) {
      Trial trial = weft_against_hand(workload, direction);
      trial.enter_limit(workload.type, workload.count);
      results.push_back({workload.family, workload.name, name(direction),
                         kernel_name(workload.type, workload.count), "", trial.measure({})});
    }
  }
  return conditions() + '\n' + detailed_table(results, false);
}

/// The bytes are really touched, so a request that the system merely promises is refused too.
void require_room(const Type& type, Count count) {
  const ByteRange span = type.span(count);
  const double memory = static_cast<double>(span.end) - static_cast<double>(span.first);
  const auto packed = static_cast<double>(packed_size(type, count));
  // Each buffer, its expected bytes and the limit's copy of it, and the list of segments.
  const double needed =
      3 * (memory + packed) + static_cast<double>(segment_count(type, count)) * sizeof(ByteRange);
  const double allowed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)) / 2;
  if (needed > allowed) {
    constexpr double gibibyte = 1 << 30;
    throw std::runtime_error(fmt::format(
        "TYPE with --count {} is too large to time: it spans {:.0f} bytes and packs {:.0f}, which "
        "needs {:.1f} GiB of buffers, and half of this machine's memory is {:.1f} GiB",
        count, memory, packed, needed / gibibyte, allowed / gibibyte));
  }
}

struct Segment {
  Count offset;  ///< From the lowest data byte.
  Count length;
};

std::vector<Segment> list_segments(const Type& type, Count count) {
  std::vector<Segment> list;
  list.reserve(segment_count(type, count));
  for_each_segment(type, count, [&list, lowest = type.span(count).first](ByteRange segment) {
    list.push_back({segment.first - lowest, segment.size()});
  });
  return list;
}

template <Direction Way>
void move_segments(std::span<const Segment> list, const std::byte* from, std::byte* to) {
  for (const auto [offset, length] : list) {
    if constexpr (Way == Direction::pack) {
      std::memcpy(to, from + offset, length);
      to += length;
    } else {
      std::memcpy(to + offset, from, length);
      from += length;
    }
  }
}

template <Direction Way>
Table::Row time_direction(const Type& type, Count count, std::span<const Segment> list) {
  const ByteRange span = type.span(count);
  const Count packed = packed_size(type, count);
  constexpr bool packing = Way == Direction::pack;
  Trial trial(Bytes(packing ? span.size() : packed), Bytes(packing ? packed : span.size()));
  trial.enter("loop",
              [list](const std::byte* from, std::byte* to) { move_segments<Way>(list, from, to); });
  enter_weft(trial, type, count, Way, "weft", -span.first);
  trial.enter_limit(type, count);
  const Times times = trial.measure(trial.effort());
  const double time = times.at("weft");
  return {name(Way),
          nanoseconds_text(time),
          ratio_text(static_cast<double>(packed) / time),
          nanoseconds_text(times.at("loop")),
          ratio_text(time / times.at("loop")),
          nanoseconds_text(times.at("limit")),
          ratio_text(time / times.at("limit"))};
}

std::string time_type(const Type& type, Count count) try {
  if (packed_size(type, count) == 0) {
    throw std::runtime_error(fmt::format("TYPE with --count {} holds no data to time", count));
  }
  require_room(type, count);
  const std::vector<Segment> list = list_segments(type, count);
  Table table({{"", Table::Align::left},
               {"weft ns"},
               {"GB/s"},
               {"loop ns"},
               {"weft/loop"},
               {"limit ns"},
               {"weft/limit"}});
  table.add(time_direction<Direction::pack>(type, count, list));
  const bool overlaps = overlaps_exactly(type, count);
  if (!overlaps) {
    table.add(time_direction<Direction::unpack>(type, count, list));
  }
  return fmt::format(
      "packed bytes  {}\nsegments      {}\nkernel        {} ({})\n\n{}\n{}"
      "The loop calls memcpy for each segment. The limit is one memcpy with the same traffic.\n",
      packed_size(type, count), list.size(), kernel_name(type, count), instruction_set(),
      table.text(), overlaps ? "The entries overlap, so unpacking is not timed.\n" : "");
} catch (const std::bad_alloc&) {
  throw std::runtime_error(
      fmt::format("TYPE with --count {} is too large to time: no memory for its span of {} bytes "
                  "and its {} packed bytes",
                  count, type.span(count).size(), packed_size(type, count)));
}

int run_bench(const BenchOptions& options) {
  if (options.type) {
    std::cout << time_type(read_type(*options.type), options.count);
  } else if (options.count == 1) {
    std::cout << time_standard_layouts();
  } else {
    throw UsageError(fmt::format("--count {} needs a TYPE", options.count));
  }
  return exit_success;
}

}  // namespace

Command bench_command() {
  const auto options = std::make_shared<BenchOptions>();
  return {"bench",
          "Time packing and unpacking one type, or the standard layouts beside hand loops",
          {{"TYPE", &options->type, "A datatype in the notation, or @FILE"},
           count_argument(options->count)},
          [options] { return run_bench(*options); },
          "Example: weft bench 'vector(10000, 3, 4, float)'"};
}

}  // namespace weft::cli
