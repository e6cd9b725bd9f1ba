#pragma once

#include <functional>
#include <memory>
#include <string>

#include "endpoint.hpp"

namespace weft::portals::detail {

/// What the start-up needs of MPI.
struct Group {
  Place place;
  /// Gathers `size` bytes from every rank on every rank.
  std::function<void(const void* mine, void* all, int size)> allgather;
  /// Called while waiting for the card.
  std::function<void()> idle;
};

/// Whether a card with room enough would take these elements and this op.
constexpr bool suits_a_card(Verdict verdict) {
  return verdict == Verdict::offload || verdict >= Verdict::too_large;
}

struct Connection {
  std::unique_ptr<Endpoint> endpoint;  ///< Null on all ranks or on none.
  std::string obstacle;                ///< Why it is null.

  [[nodiscard]] Decision decide(const Type& type, Count count, Op op) const;
};

/// Collective. Opens the cards, agrees on terms, reserves, and tries the network.
Connection connect(const Group& group, const Settings& settings,
                   const std::function<std::unique_ptr<Card>()>& open);

}  // namespace weft::portals::detail
