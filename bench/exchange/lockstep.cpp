#include "lockstep.hpp"

#include <mpi.h>

#include <algorithm>
#include <chrono>

namespace weft::bench {
namespace {

/// Enough for connections to open, and for the preload library to learn the types.
constexpr Count warm_up_calls = 4;

double nanoseconds_per_call(const Contender& contender, Count calls) {
  contender.repeat(1);
  PMPI_Barrier(MPI_COMM_WORLD);
  const auto start = std::chrono::steady_clock::now();
  contender.repeat(calls);
  double time =
      std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
  PMPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return time / static_cast<double>(calls);
}

}  // namespace

std::vector<double> lockstep_nanoseconds(const std::vector<Contender>& contenders, Effort effort) {
  const double turn = std::chrono::duration<double, std::nano>(effort.turn).count();
  std::vector<Count> calls;
  for (const Contender& contender : contenders) {
    contender.repeat(warm_up_calls);
    Count guess = 1;
    for (int attempt = 0; attempt < 2; ++attempt) {
      guess = 1 + static_cast<Count>(turn / nanoseconds_per_call(contender, guess));
    }
    calls.push_back(guess);
  }
  std::vector<std::vector<double>> samples(contenders.size());
  for (int round = 0; round < effort.rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      samples[i].push_back(nanoseconds_per_call(contenders[i], calls[i]));
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& times : samples) {
    std::ranges::sort(times);
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

}  // namespace weft::bench
