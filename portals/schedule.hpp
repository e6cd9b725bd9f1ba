#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "weft/offload.hpp"

// Who triggers what, at which count: plain data, which a card or a model of one carries out.
//
// The ranks form one fixed tree under rank 0. A rank fills its accumulator and signals its
// children, whose cards then add theirs to it with atomics. Its own card sends the sum up in turn.
// The result comes down by puts, to every rank or along the path to the root of a reduce.
//
// A trigger fires on successes plus failures, so counting messages would pass a partial sum on as
// if it were whole. Targets count bytes instead. A failure then counts as one byte, every message
// has at least two, and so nothing that follows a failure ever fires.
namespace weft::portals::detail {

/// The first three count the bytes that reach the area of the same name.
enum class Counter : std::uint8_t { accumulator, result, signal, acks };
inline constexpr std::array all_counters{Counter::accumulator, Counter::result, Counter::signal,
                                         Counter::acks};
static_assert(all_counters.size() == counters_per_call);

template <typename T>
struct PerCounter {
  std::array<T, counters_per_call> values{};

  T& operator[](Counter counter) { return values[static_cast<std::size_t>(counter)]; }
  const T& operator[](Counter counter) const { return values[static_cast<std::size_t>(counter)]; }
};

/// A lane's memory. `token` is what a signal is sent from, and nothing writes to it.
enum class Area : std::uint8_t { accumulator, result, signal, token };
inline constexpr std::array target_areas{Area::accumulator, Area::result, Area::signal};
inline constexpr Count signal_size = 2;

constexpr Counter counter_of(Area area) { return static_cast<Counter>(area); }

enum class Action : std::uint8_t {
  put,
  atomic,
  increment,  ///< Adds `length` to this rank's own counter of `to`.
};

struct Step {
  Action action;
  Counter trigger;
  Count threshold;  ///< Above the counter's value before this call. Zero fires at once.
  int peer;
  Area from;
  Area to;
  Count offset;  ///< The same in both areas.
  Count length;
};

struct Schedule {
  /// To be posted in this order, which arms a counter's steps before those that move it.
  std::vector<Step> steps;
  /// The rank is done when its counters have risen by this many successes.
  PerCounter<Count> totals;
  /// Where the result is then, if this rank gets it.
  std::optional<Area> result;
};

/// One rank's place in the tree.
struct Place {
  int rank;
  int ranks;

  [[nodiscard]] std::optional<int> parent() const;
  [[nodiscard]] std::vector<int> children() const;
  [[nodiscard]] std::vector<int> neighbours() const;
};

struct Pacing {
  /// The messages of one call that may have left a rank and not yet arrived.
  Count max_in_flight;
  /// Children send one after the other, so that rounding is the same every time.
  bool ordered;
};

/// An allreduce if there is no root.
Schedule reduction(Place place, const Decision& decision, std::optional<int> root, Pacing pacing);

/// A message to each neighbour and one from each, which shows that the network works.
Schedule greeting(Place place);

/// Signals every neighbour: at once for a threshold of 0, and on the first signal for 1.
/// With that armed on all ranks, one rank's alarm reaches the rest without their hosts.
Schedule alarm(Place place, Count threshold);

/// The most steps that a greeting and an alarm have waiting.
inline constexpr Count alarm_steps = fan_out + 1;

}  // namespace weft::portals::detail
