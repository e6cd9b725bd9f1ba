#include "lockstep.hpp"

#include <mpi.h>

namespace weft::bench {
namespace {

/// Enough for connections to open, and for the preload library to learn the types.
constexpr Count warm_up_calls = 4;

Nanoseconds time_slowest_rank(const Contender& contender, Count calls) {
  PMPI_Barrier(MPI_COMM_WORLD);
  double time = time_calls(contender, calls).count();
  PMPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return Nanoseconds(time);
}

}  // namespace

std::vector<double> lockstep_nanoseconds(const std::vector<Contender>& contenders, Effort effort) {
  for (const Contender& contender : contenders) {
    contender.repeat(warm_up_calls);
  }
  return median_nanoseconds(contenders, effort, time_slowest_rank);
}

}  // namespace weft::bench
