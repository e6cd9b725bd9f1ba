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

Turns::Turns(std::vector<Contender> contenders, std::chrono::microseconds turn) {
  for (Contender& contender : contenders) {
    const Count calls = calls_that_fill(contender, turn);
    entries_.push_back({std::move(contender), calls, {}});
  }
}

double Turns::round() {
  for (Entry& entry : entries_) {
    entry.contender.repeat(1 + entry.calls / 8);  // The turn before has cooled the caches.
    entry.samples.push_back(time_calls(entry.contender, entry.calls).count() /
                            static_cast<double>(entry.calls));
  }
  return entries_.front().samples.back();
}

std::vector<double> Turns::medians() const {
  std::vector<double> result;
  for (const Entry& entry : entries_) {
    std::vector<double> samples = entry.samples;
    const auto middle = samples.begin() + std::ssize(samples) / 2;
    std::ranges::nth_element(samples, middle);
    result.push_back(*middle);
  }
  return result;
}

std::vector<double> median_nanoseconds(std::vector<Contender> contenders, Effort effort) {
  Turns turns(std::move(contenders), effort.turn);
  for (int i = 0; i < effort.rounds; ++i) {
    turns.round();
  }
  return turns.medians();
}

}  // namespace weft::bench
