#include "traffic.hpp"

#include <algorithm>
#include <utility>

namespace weft::preload {
namespace {

Peers one_if(bool used) noexcept { return {used ? 1 : 0}; }

/// For a process that uses both buffers. The hosts refuse one buffer for both directions.
Reason veto_of(const void* source, const void* target) noexcept {
  return source == MPI_IN_PLACE || target == MPI_IN_PLACE ? Reason::in_place
         : source == target && source != MPI_BOTTOM       ? Reason::invalid_call
                                                          : Reason::none;
}

/// Each block is one message between two processes.
Traffic pairwise(const void* source, Neighbours peers) noexcept {
  if (source == MPI_IN_PLACE) {
    return {{}, std::move(peers.sources), Use::receive, Reason::in_place};
  }
  return {std::move(peers.targets), std::move(peers.sources), Use::receive, Reason::none};
}

/// An allgather has one block for all its targets, unless there is none.
Traffic with_one_block(Traffic traffic) noexcept {
  const Peers& targets = traffic.targets;
  traffic.targets = one_if(std::ranges::count(targets.ranks, MPI_PROC_NULL) < targets.count);
  return traffic;
}

}  // namespace

Traffic broadcast(int root, MPI_Comm comm) noexcept {
  const Role role = role_in(comm, root);
  return {one_if(role.root), one_if(role.member && !role.root), Use::relay, Reason::none};
}

Traffic gather(const void* source, const void* target, int root, MPI_Comm comm) noexcept {
  const Role role = role_in(comm, root);
  return {one_if(role.member && source != MPI_IN_PLACE), role.root ? group_of(comm) : Peers{},
          Use::relay, role.root && role.member ? veto_of(source, target) : Reason::none};
}

Traffic scatter(const void* source, const void* target, int root, MPI_Comm comm) noexcept {
  Traffic traffic = gather(target, source, root, comm);
  std::swap(traffic.targets, traffic.sources);
  return traffic;
}

Traffic allgather(const void* source, const void* target, MPI_Comm comm) noexcept {
  return with_one_block(alltoall(source, target, comm));
}

Traffic alltoall(const void* source, const void* target, MPI_Comm comm) noexcept {
  const int count = group_of(comm).count;
  return {{source == MPI_IN_PLACE ? 0 : count}, {count}, Use::relay, veto_of(source, target)};
}

Traffic alltoallw(const void* source, MPI_Comm comm) noexcept {
  const int count = group_of(comm).count;
  return pairwise(source, {{count}, {count}});
}

Traffic neighbour_allgather(const void* source, const void* target, MPI_Comm comm) noexcept {
  return with_one_block(neighbour_alltoall(source, target, comm));
}

Traffic neighbour_alltoall(const void* source, const void* /*target*/, MPI_Comm comm) noexcept {
  return pairwise(source, neighbours_in(comm));
}

Traffic neighbour_alltoallw(const void* source, MPI_Comm comm) noexcept {
  Traffic traffic = pairwise(source, neighbours_in(comm));
  // MPICH 4.0 can lose such a call's messages, and weft would then unpack stale bytes.
  if (!is_open_mpi && host.major_version == 4 && traffic.veto == Reason::none &&
      traffic.sources.count != traffic.targets.count) {
    traffic.veto = Reason::uneven_neighbours;
  }
  return traffic;
}

}  // namespace weft::preload
