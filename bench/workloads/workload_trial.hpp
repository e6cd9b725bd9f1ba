#pragma once

#include "measure/trial.hpp"
#include "workloads/workload.hpp"

// The contenders refer to the workload, which must outlive the trial.
namespace weft::bench {

inline constexpr Direction both_directions[] = {Direction::pack, Direction::unpack};

const char* name(Direction direction);

/// Buffers for one direction of `workload`, expecting the hand loop's bytes.
Trial workload_trial(const Workload& workload, Direction direction);

/// Enters one call of the library's pack or unpack. Displacement 0 is byte `base`.
void enter_weft(Trial& trial, const Type& type, Count count, Direction direction,
                const std::string& contender = "weft", Count base = 0);

/// Enters "hand": one call of the hand loop, which is as little inlined as weft is.
void enter_hand(Trial& trial, const Workload& workload, Direction direction);

/// A trial of weft against the hand loop.
Trial weft_against_hand(const Workload& workload, Direction direction);

}  // namespace weft::bench
