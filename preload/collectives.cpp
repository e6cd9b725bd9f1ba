// The collectives that only move data. Each body serves the blocking call and, with a last
// argument `request`, the nonblocking one. Where the host may cut or forward messages, the count
// and the size of an item stay as the program gave them, so that ranks without weft cut alike.
#include <new>

#include "entry.hpp"
#include "exchange.hpp"

namespace weft::preload {
namespace {

/// Whether the block gives no cause to stage its buffer, and there is nothing to count.
bool is_for_host(MPI_Datatype datatype, Count count) noexcept {
  const KnownType* known = peek_type(datatype);
  return known != nullptr && (count <= known->contiguous_up_to ||
                              (!settings.always && settings.profile == nullptr &&
                               count <= known->max_count && host_is_faster(*known, count)));
}

bool are_for_host(const auto* counts, const MPI_Datatype* datatypes, const Peers& peers) noexcept {
  for (int i = 0; counts != nullptr && datatypes != nullptr && i < peers.count; ++i) {
    if (counts[i] > 0 && !is_for_host(datatypes[i], counts[i])) {
      return false;
    }
  }
  return true;
}

struct Manner {
  Use receive;
  Reason veto;
};

/// The host may forward what it receives. It also refuses one buffer for both directions.
Manner forwarded(const void* source, const void* target) noexcept {
  return {Use::relay, source == MPI_IN_PLACE || target == MPI_IN_PLACE ? Reason::in_place
                      : source == target && source != MPI_BOTTOM       ? Reason::invalid_call
                                                                       : Reason::none};
}

/// Each block is one message between two processes.
Manner pairwise(const void* source) noexcept {
  return {Use::receive, source == MPI_IN_PLACE ? Reason::in_place : Reason::none};
}

/// `describe` hands the arguments to the two sides, and `post` calls the host with them.
int run(MPI_Comm comm, Manner manner, auto describe, auto post, auto*... request) {
  constexpr bool blocking = sizeof...(request) == 0;
  Exchange local;
  std::unique_ptr<Exchange> lasting(blocking ? nullptr : new (std::nothrow) Exchange);
  Exchange* exchange = blocking ? &local : lasting.get();
  if (exchange == nullptr) {
    return post();
  }
  Call call(comm);
  exchange->send.begin(call, Use::send, manner.veto);
  exchange->receive.begin(
      call, manner.receive,
      blocking || manner.veto != Reason::none ? manner.veto : objection_to_late_delivery());
  describe(exchange->send, exchange->receive);
  exchange->receives = exchange->receive.staged();
  if ((!exchange->receives && !exchange->send.staged()) || ((request == nullptr) || ...)) {
    return post();
  }
  ((*request = MPI_REQUEST_NULL), ...);  // It stays so after an error that the host hides.
  const int error = post();
  if (error != MPI_SUCCESS || ((*request == MPI_REQUEST_NULL) || ...)) {
    return error;
  }
  if ((is_complete(*request) && ...)) {
    exchange->deliver({});
  }
  // Even when it is complete: Open MPI reads the list of types until the request is freed.
  (track(*request, comm, std::move(lasting)), ...);
  return error;
}

int bcast(auto next, void* buffer, auto count, MPI_Datatype type, int root, MPI_Comm comm,
          auto*... request) {
  const auto post = [&] { return next(buffer, count, type, root, comm, request...); };
  const auto describe = [&](Side& send, Side& receive) {
    if (const Role role = role_in(comm, root); role.root || role.member) {
      (role.root ? send : receive).uniform(buffer, count, type, {1});
    }
  };
  return run(comm, {Use::relay, Reason::none}, describe, post, request...);
}

/// In a rooted collective, only the root has both buffers.
Manner rooted(const void* source, const void* target, MPI_Comm comm, int root) noexcept {
  const Manner manner = forwarded(source, target);
  if (manner.veto == Reason::none) {
    return manner;
  }
  const Role role = role_in(comm, root);
  return role.root && role.member ? manner : Manner{Use::relay, Reason::none};
}

int gather(auto next, const void* source, auto send_count, MPI_Datatype send_type, void* target,
           auto count, MPI_Datatype type, int root, MPI_Comm comm, auto*... request) {
  const auto post = [&] {
    return next(source, send_count, send_type, target, count, type, root, comm, request...);
  };
  const auto describe = [&](Side& send, Side& receive) {
    const Role role = role_in(comm, root);
    if (role.member && source != MPI_IN_PLACE) {
      send.uniform(source, send_count, send_type, {1});
    }
    if (role.root) {
      receive.uniform(target, count, type, group_of(comm));
    }
  };
  return run(comm, rooted(source, target, comm, root), describe, post, request...);
}

int gatherv(auto next, const void* source, auto send_count, MPI_Datatype send_type, void* target,
            const auto* counts, const auto* places, MPI_Datatype type, int root, MPI_Comm comm,
            auto*... request) {
  const auto post = [&] {
    return next(source, send_count, send_type, target, counts, places, type, root, comm,
                request...);
  };
  const auto describe = [&](Side& send, Side& receive) {
    const Role role = role_in(comm, root);
    if (role.member && source != MPI_IN_PLACE) {
      send.uniform(source, send_count, send_type, {1});
    }
    if (role.root) {
      receive.varying(target, counts, places, type, group_of(comm));
    }
  };
  return run(comm, rooted(source, target, comm, root), describe, post, request...);
}

int scatter(auto next, const void* source, auto send_count, MPI_Datatype send_type, void* target,
            auto count, MPI_Datatype type, int root, MPI_Comm comm, auto*... request) {
  const auto post = [&] {
    return next(source, send_count, send_type, target, count, type, root, comm, request...);
  };
  const auto describe = [&](Side& send, Side& receive) {
    const Role role = role_in(comm, root);
    if (role.root) {
      send.uniform(source, send_count, send_type, group_of(comm));
    }
    if (role.member && target != MPI_IN_PLACE) {
      receive.uniform(target, count, type, {1});
    }
  };
  return run(comm, rooted(source, target, comm, root), describe, post, request...);
}

int scatterv(auto next, const void* source, const auto* counts, const auto* places,
             MPI_Datatype send_type, void* target, auto count, MPI_Datatype type, int root,
             MPI_Comm comm, auto*... request) {
  const auto post = [&] {
    return next(source, counts, places, send_type, target, count, type, root, comm, request...);
  };
  const auto describe = [&](Side& send, Side& receive) {
    const Role role = role_in(comm, root);
    if (role.root) {
      send.varying(source, counts, places, send_type, group_of(comm));
    }
    if (role.member && target != MPI_IN_PLACE) {
      receive.uniform(target, count, type, {1});
    }
  };
  return run(comm, rooted(source, target, comm, root), describe, post, request...);
}

// The rest come in two kinds: among all processes, and among the neighbours in a topology.
enum class Among : std::uint8_t { all, neighbours };

/// With MPI_IN_PLACE the send arguments may hold anything, so they have no peers.
Neighbours peers_in(Among among, MPI_Comm comm, const void* source) noexcept {
  Neighbours peers = among == Among::neighbours ? neighbours_in(comm) : Neighbours{group_of(comm)};
  if (among == Among::all) {
    peers.targets.count = peers.sources.count;
  }
  if (source == MPI_IN_PLACE) {
    peers.targets = {};
  }
  return peers;
}

Manner manner_of(Among among, const void* source, const void* target) noexcept {
  return among == Among::all ? forwarded(source, target) : pairwise(source);
}

/// The one block that an allgather sends, unless nobody gets it.
Peers one_block_for(const Peers& targets) noexcept {
  return {std::ranges::count(targets.ranks, MPI_PROC_NULL) < targets.count ? 1 : 0};
}

template <Among among>
int allgather(auto next, const void* source, auto send_count, MPI_Datatype send_type, void* target,
              auto count, MPI_Datatype type, MPI_Comm comm, auto*... request) {
  const auto post = [&] {
    return next(source, send_count, send_type, target, count, type, comm, request...);
  };
  const auto describe = [&](Side& send, Side& receive) {
    const Neighbours peers = peers_in(among, comm, source);
    send.uniform(source, send_count, send_type, one_block_for(peers.targets));
    receive.uniform(target, count, type, peers.sources);
  };
  return run(comm, manner_of(among, source, target), describe, post, request...);
}

template <Among among>
int allgatherv(auto next, const void* source, auto send_count, MPI_Datatype send_type, void* target,
               const auto* counts, const auto* places, MPI_Datatype type, MPI_Comm comm,
               auto*... request) {
  const auto post = [&] {
    return next(source, send_count, send_type, target, counts, places, type, comm, request...);
  };
  const auto describe = [&](Side& send, Side& receive) {
    const Neighbours peers = peers_in(among, comm, source);
    send.uniform(source, send_count, send_type, one_block_for(peers.targets));
    receive.varying(target, counts, places, type, peers.sources);
  };
  return run(comm, manner_of(among, source, target), describe, post, request...);
}

template <Among among>
int alltoall(auto next, const void* source, auto send_count, MPI_Datatype send_type, void* target,
             auto count, MPI_Datatype type, MPI_Comm comm, auto*... request) {
  const auto post = [&] {
    return next(source, send_count, send_type, target, count, type, comm, request...);
  };
  const auto describe = [&](Side& send, Side& receive) {
    const Neighbours peers = peers_in(among, comm, source);
    send.uniform(source, send_count, send_type, peers.targets);
    receive.uniform(target, count, type, peers.sources);
  };
  return run(comm, manner_of(among, source, target), describe, post, request...);
}

template <Among among>
int alltoallv(auto next, const void* source, const auto* send_counts, const auto* send_places,
              MPI_Datatype send_type, void* target, const auto* counts, const auto* places,
              MPI_Datatype type, MPI_Comm comm, auto*... request) {
  const auto post = [&] {
    return next(source, send_counts, send_places, send_type, target, counts, places, type, comm,
                request...);
  };
  const auto describe = [&](Side& send, Side& receive) {
    const Neighbours peers = peers_in(among, comm, source);
    send.varying(source, send_counts, send_places, send_type, peers.targets);
    receive.varying(target, counts, places, type, peers.sources);
  };
  return run(comm, manner_of(among, source, target), describe, post, request...);
}

template <Among among>
int alltoallw(auto next, const void* source, const auto* send_counts, const auto* send_places,
              const MPI_Datatype* send_types, void* target, const auto* counts, const auto* places,
              const MPI_Datatype* types, MPI_Comm comm, auto*... request) {
  const auto post = [&] {
    return next(source, send_counts, send_places, send_types, target, counts, places, types, comm,
                request...);
  };
  const Neighbours peers = peers_in(among, comm, source);
  // MPICH 4.0 can lose such a call's messages, and weft would then unpack stale bytes.
  const bool uneven =
      !is_open_mpi && host.major_version == 4 && peers.sources.count != peers.targets.count;
  Manner manner = pairwise(source);
  if (uneven && manner.veto == Reason::none) {
    manner.veto = Reason::uneven_neighbours;
  }
  const auto describe = [&](Side& send, Side& receive) {
    send.general(source, send_counts, send_places, send_types, peers.targets);
    receive.general(target, counts, places, types, peers.sources);
  };
  return are_for_host(send_counts, send_types, peers.targets) &&
                 are_for_host(counts, types, peers.sources)
             ? post()
             : run(comm, manner, describe, post, request...);
}

}  // namespace

WEFT_ENTRIES(MPI_Bcast, 5, bcast, 2)
WEFT_ENTRIES(MPI_Ibcast, 6, bcast, 2)
WEFT_ENTRIES(MPI_Gather, 8, gather, 2, 5)
WEFT_ENTRIES(MPI_Igather, 9, gather, 2, 5)
WEFT_ENTRIES(MPI_Gatherv, 9, gatherv, 2, 6)
WEFT_ENTRIES(MPI_Igatherv, 10, gatherv, 2, 6)
WEFT_ENTRIES(MPI_Scatter, 8, scatter, 2, 5)
WEFT_ENTRIES(MPI_Iscatter, 9, scatter, 2, 5)
WEFT_ENTRIES(MPI_Scatterv, 9, scatterv, 3, 6)
WEFT_ENTRIES(MPI_Iscatterv, 10, scatterv, 3, 6)

WEFT_ENTRIES(MPI_Allgather, 7, allgather<Among::all>, 2, 5)
WEFT_ENTRIES(MPI_Iallgather, 8, allgather<Among::all>, 2, 5)
WEFT_ENTRIES(MPI_Allgatherv, 8, allgatherv<Among::all>, 2, 6)
WEFT_ENTRIES(MPI_Iallgatherv, 9, allgatherv<Among::all>, 2, 6)
WEFT_ENTRIES(MPI_Alltoall, 7, alltoall<Among::all>, 2, 5)
WEFT_ENTRIES(MPI_Ialltoall, 8, alltoall<Among::all>, 2, 5)
WEFT_ENTRIES(MPI_Alltoallv, 9, alltoallv<Among::all>, 3, 7)
WEFT_ENTRIES(MPI_Ialltoallv, 10, alltoallv<Among::all>, 3, 7)
WEFT_ENTRIES(MPI_Alltoallw, 9, alltoallw<Among::all>)
WEFT_ENTRIES(MPI_Ialltoallw, 10, alltoallw<Among::all>)

WEFT_ENTRIES(MPI_Neighbor_allgather, 7, allgather<Among::neighbours>, 2, 5)
WEFT_ENTRIES(MPI_Ineighbor_allgather, 8, allgather<Among::neighbours>, 2, 5)
WEFT_ENTRIES(MPI_Neighbor_allgatherv, 8, allgatherv<Among::neighbours>, 2, 6)
WEFT_ENTRIES(MPI_Ineighbor_allgatherv, 9, allgatherv<Among::neighbours>, 2, 6)
WEFT_ENTRIES(MPI_Neighbor_alltoall, 7, alltoall<Among::neighbours>, 2, 5)
WEFT_ENTRIES(MPI_Ineighbor_alltoall, 8, alltoall<Among::neighbours>, 2, 5)
WEFT_ENTRIES(MPI_Neighbor_alltoallv, 9, alltoallv<Among::neighbours>, 3, 7)
WEFT_ENTRIES(MPI_Ineighbor_alltoallv, 10, alltoallv<Among::neighbours>, 3, 7)
WEFT_ENTRIES(MPI_Neighbor_alltoallw, 9, alltoallw<Among::neighbours>)
WEFT_ENTRIES(MPI_Ineighbor_alltoallw, 10, alltoallw<Among::neighbours>)

}  // namespace weft::preload
