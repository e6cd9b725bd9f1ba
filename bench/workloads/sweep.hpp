#pragma once

#include <functional>
#include <string>
#include <vector>

#include "workloads/workload.hpp"

namespace weft::bench {

/// A workload that is made only when it is wanted, as some have millions of list entries.
struct SweepCase {
  std::string group;
  std::string name;
  std::function<Workload()> make;
};

/// Layouts of all sizes and shapes, group by group. Each packs more than 1 KiB.
std::vector<SweepCase> sweep_cases();

}  // namespace weft::bench
