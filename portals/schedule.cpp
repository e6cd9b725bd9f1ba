#include "schedule.hpp"

#include <algorithm>

namespace weft::portals::detail {
namespace {

int parent_of(int rank) { return (rank - 1) / fan_out; }

bool leads_to(int rank, int descendant) {
  while (descendant > rank) {
    descendant = parent_of(descendant);
  }
  return descendant == rank;
}

Step signal(int peer, Counter trigger, Count threshold) {
  return {Action::put, trigger, threshold, peer, Area::token, Area::signal, 0, signal_size};
}

/// Appends `whole` in parts of at most `part` bytes.
void split(std::vector<Step>& steps, Step whole, Count part) {
  const Count end = whole.length;
  for (; whole.offset < end; whole.offset += part) {
    whole.length = std::min(part, end - whole.offset);
    steps.push_back(whole);
  }
}

/// Appends messages that share a trigger. Only the first `window` keep it, and each later one waits
/// for one more ack. It cannot leave early: the earlier phases' acks alone never reach its count.
void add_phase(Schedule& schedule, const std::vector<Step>& phase, Count window) {
  const Count earlier = schedule.totals[Counter::acks];
  Count sent = 0;
  for (Step step : phase) {
    if (++sent > window) {
      step.trigger = Counter::acks;
      step.threshold = earlier + sent - window;
    }
    schedule.steps.push_back(step);
  }
  schedule.totals[Counter::acks] += sent;
}

void invite_children(Schedule& schedule, Place place, Count bytes, Pacing pacing) {
  std::vector<Step> phase;
  Count& gathered = schedule.totals[Counter::accumulator];
  for (const int child : place.children()) {
    phase.push_back(signal(child, Counter::accumulator, pacing.ordered ? gathered : 0));
    gathered += bytes;
  }
  add_phase(schedule, phase, pacing.ordered ? fan_out : pacing.max_in_flight);
}

void send_up(Schedule& schedule, Place place, const Decision& decision, Count window) {
  // A step has one trigger, so the parent's signal and the children's data meet on one counter.
  Count& signals = schedule.totals[Counter::signal];
  signals = signal_size;
  if (const Count gathered = schedule.totals[Counter::accumulator]; gathered > 0) {
    schedule.steps.push_back({Action::increment, Counter::accumulator, gathered, place.rank,
                              Area::token, Area::signal, 0, signal_size});
    signals += signal_size;
  }
  std::vector<Step> phase;
  split(phase,
        {Action::atomic, Counter::signal, signals, *place.parent(), Area::accumulator,
         Area::accumulator, 0, decision.bytes},
        decision.piece_size);
  add_phase(schedule, phase, window);
}

void send_down(Schedule& schedule, Place place, const Decision& decision, std::optional<int> root,
               Count window) {
  const Area source = place.parent() ? Area::result : Area::accumulator;
  if (place.parent()) {
    schedule.totals[Counter::result] = decision.bytes;
  }
  if (!root || *root == place.rank) {
    schedule.result = source;
  }
  const Counter trigger = counter_of(source);
  std::vector<Step> phase;
  for (const int child : place.children()) {
    if (!root || leads_to(child, *root)) {
      split(phase,
            {Action::put, trigger, schedule.totals[trigger], child, source, Area::result, 0,
             decision.bytes},
            decision.put_size);
    }
  }
  add_phase(schedule, phase, window);
}

}  // namespace

std::optional<int> Place::parent() const {
  return rank == 0 ? std::nullopt : std::optional(parent_of(rank));
}

std::vector<int> Place::children() const {
  std::vector<int> found;
  const Count first = Count{rank} * fan_out + 1;
  for (Count child = first; child < std::min<Count>(first + fan_out, ranks); ++child) {
    found.push_back(static_cast<int>(child));
  }
  return found;
}

std::vector<int> Place::neighbours() const {
  std::vector<int> found = children();
  if (parent()) {
    found.push_back(*parent());
  }
  return found;
}

Schedule reduction(Place place, const Decision& decision, std::optional<int> root, Pacing pacing) {
  Schedule schedule;
  invite_children(schedule, place, decision.bytes, pacing);
  if (place.parent()) {
    send_up(schedule, place, decision, pacing.max_in_flight);
  }
  if (!root || leads_to(place.rank, *root)) {
    send_down(schedule, place, decision, root, pacing.max_in_flight);
  }
  std::ranges::reverse(schedule.steps);
  return schedule;
}

Schedule greeting(Place place) {
  Schedule schedule;
  for (const int peer : place.neighbours()) {
    schedule.steps.push_back(
        {Action::put, Counter::result, 0, peer, Area::token, Area::result, 0, signal_size});
    schedule.totals[Counter::result] += signal_size;
    schedule.totals[Counter::acks] += 1;
  }
  return schedule;
}

Schedule alarm(Place place, Count threshold) {
  Schedule schedule;
  for (const int peer : place.neighbours()) {
    schedule.steps.push_back(signal(peer, Counter::signal, threshold));
  }
  return schedule;
}

}  // namespace weft::portals::detail
