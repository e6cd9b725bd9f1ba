#pragma once

#include <vector>

#include "measure/turns.hpp"

namespace weft::bench {

/// The method of median_nanoseconds for calls that all ranks make together. A turn takes the
/// slowest rank's time, and every rank gets the same result.
std::vector<double> lockstep_nanoseconds(const std::vector<Contender>& contenders, Effort effort);

}  // namespace weft::bench
