#pragma once

#include <mpi.h>

#include <cstddef>
#include <vector>

#include "endpoint.hpp"

namespace weft::portals::detail {

/// A nonblocking reduction by MPI. MPI reduces no derived type, so one goes through an array.
class Fallback {
 public:
  /// Throws before it communicates if MPI cannot do it.
  Fallback(MPI_Comm communicator, Call call, Op op, bool gets_result);

  /// Not to be called again once it has returned true or thrown.
  bool test();

 private:
  Call call_;
  bool gets_result_;
  Predefined element_;
  Count elements_;
  std::vector<std::max_align_t> array_;
  std::vector<MPI_Request> requests_;
};

}  // namespace weft::portals::detail
