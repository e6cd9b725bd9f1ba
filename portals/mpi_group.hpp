#pragma once

#include <array>
#include <string>
#include <thread>

#include "connect.hpp"
#include "weft/mpi.hpp"

// For one MPI, and so compiled with each: in the Reducer's library and in the preload.
namespace weft::portals::detail {

inline void check_mpi(int status, const char* call) {
  if (status != MPI_SUCCESS) {
    throw Error(ErrorCode::communication,
                std::string(call) + " failed with error code " + std::to_string(status));
  }
}

/// In the order of Op.
inline std::array<MPI_Op, 12> mpi_reductions() {
  return {MPI_MAX,  MPI_MIN,  MPI_SUM, MPI_PROD, MPI_LAND,   MPI_LOR,
          MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MINLOC, MPI_MAXLOC};
}

inline Group group_of(MPI_Comm communicator) {
  Group group{};
  check_mpi(WEFT_MPI_CALL(Comm_rank)(communicator, &group.place.rank), "MPI_Comm_rank");
  check_mpi(WEFT_MPI_CALL(Comm_size)(communicator, &group.place.ranks), "MPI_Comm_size");
  group.allgather = [communicator](const void* mine, void* all, int size) {
    check_mpi(WEFT_MPI_CALL(Allgather)(mine, size, MPI_BYTE, all, size, MPI_BYTE, communicator),
              "MPI_Allgather");
  };
  // A peer may reach the reduction only once MPI has moved a message of ours, and a probe that
  // finds nothing lets it.
  group.idle = [communicator] {
    constexpr int unlikely_tag = 32749;
    int found = 0;
    WEFT_MPI_CALL(Iprobe)(MPI_ANY_SOURCE, unlikely_tag, communicator, &found, MPI_STATUS_IGNORE);
    std::this_thread::yield();
  };
  return group;
}

}  // namespace weft::portals::detail
