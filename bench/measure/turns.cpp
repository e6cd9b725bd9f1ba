#include "measure/turns.hpp"

#include <algorithm>

namespace weft::bench {
namespace {

using Nanoseconds = std::chrono::duration<double, std::nano>;

Nanoseconds time_calls(const Contender& contender, Count calls) {
  const auto start = std::chrono::steady_clock::now();
  contender.repeat(calls);
  return std::chrono::steady_clock::now() - start;
}

Count calls_that_fill(const Contender& contender, Nanoseconds turn) {
  contender.repeat(1);  // The first call may plan, bind a symbol or fault pages in.
  for (Count calls = 1;; calls *= 4) {
    // The shorter of two, or one interruption would leave turns as short as a clock tick.
    const Nanoseconds spent = std::min(time_calls(contender, calls), time_calls(contender, calls));
    if (spent * 8 >= turn) {
      return std::max<Count>(1, static_cast<Count>(static_cast<double>(calls) * (turn / spent)));
    }
  }
}

}  // namespace

std::vector<double> median_nanoseconds(const std::vector<Contender>& contenders, Effort effort) {
  struct Entry {
    const Contender& contender;
    Count calls;
    std::vector<double> samples{};
  };
  std::vector<Entry> entries;
  entries.reserve(contenders.size());
  for (const Contender& contender : contenders) {
    entries.push_back({contender, calls_that_fill(contender, effort.turn)});
  }
  for (int round = 0; round < effort.rounds; ++round) {
    for (auto& [contender, calls, samples] : entries) {
      contender.repeat(1 + calls / 8);  // The turn before has cooled the caches.
      samples.push_back(time_calls(contender, calls).count() / static_cast<double>(calls));
    }
  }
  std::vector<double> medians;
  for (Entry& entry : entries) {
    const auto middle = entry.samples.begin() + effort.rounds / 2;
    std::ranges::nth_element(entry.samples, middle);
    medians.push_back(*middle);
  }
  return medians;
}

}  // namespace weft::bench
