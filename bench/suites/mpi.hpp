#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "measure/trial.hpp"
#include "weft/op.hpp"
#include "workloads/workload.hpp"

namespace weft::bench {

/// Ends the name of an MPI that runs with weft's preload library.
inline constexpr std::string_view preloaded_suffix = " + weft";

/// An MPI as a peer. Each `enter` adds a contender called `name()`.
class Mpi {
 public:
  virtual ~Mpi() = default;

  /// Such as "Open MPI 4.1.4".
  [[nodiscard]] virtual std::string name() const = 0;

  virtual void enter_move(Trial& trial, const Workload& workload, Direction direction) const = 0;
  virtual void enter_reduce(Trial& trial, Predefined type, int count, Op op) const = 0;

  /// Both create, commit, pack and free a type of doubles in each call.
  virtual void enter_list_once(Trial& trial, std::span<const std::int32_t> list) const = 0;
  virtual void enter_column_once(Trial& trial, int count, int stride) const = 0;
};

/// The benchmark's main function. `start_mpi` is null in the program that links no MPI.
int run_program(int argc, char** argv, std::unique_ptr<Mpi> (*start_mpi)());

}  // namespace weft::bench
