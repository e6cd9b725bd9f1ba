#pragma once

#include "peers.hpp"
#include "policy.hpp"

// What each pattern of collective does with one process's two buffers.
namespace weft::preload {

/// A buffer without peers is not used, and its arguments may hold anything.
struct Traffic {
  Peers targets;  ///< Of the send buffer's blocks.
  Peers sources;  ///< Of the receive buffer's.
  Use receive;    ///< Use::relay if the host may forward what it receives.
  Reason veto;    ///< Why both buffers must go to the host, if so.
};

Traffic broadcast(int root, MPI_Comm comm) noexcept;
Traffic gather(const void* source, const void* target, int root, MPI_Comm comm) noexcept;
Traffic scatter(const void* source, const void* target, int root, MPI_Comm comm) noexcept;

Traffic allgather(const void* source, const void* target, MPI_Comm comm) noexcept;
Traffic alltoall(const void* source, const void* target, MPI_Comm comm) noexcept;
Traffic alltoallw(const void* source, MPI_Comm comm) noexcept;

Traffic neighbour_allgather(const void* source, const void* target, MPI_Comm comm) noexcept;
Traffic neighbour_alltoall(const void* source, const void* target, MPI_Comm comm) noexcept;
Traffic neighbour_alltoallw(const void* source, MPI_Comm comm) noexcept;

}  // namespace weft::preload
