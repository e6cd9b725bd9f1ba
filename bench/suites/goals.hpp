#pragma once

#include <functional>
#include <string>
#include <vector>

#include "suites/suite.hpp"

// Suites in which each case has one figure to hold against a target.
namespace weft::bench {

struct Verdict {
  double figure;   ///< NaN if a contender that it needs did not run.
  double at_most;  ///< NaN if there is no target.
};

using Goal = std::function<Verdict(const Result&)>;

/// The time of "weft" over `baseline`'s.
Goal ratio_to(std::string baseline, double at_most);

struct JudgedCase {
  Case test;
  Goal goal;
};

/// Reports each contender's time, the figure, which `caption` explains, and the misses.
Suite judged_suite(std::string caption, const std::vector<JudgedCase>& cases, Effort effort = {});

}  // namespace weft::bench
