#pragma once

#include <optional>
#include <span>

#include "card.hpp"
#include "weft/portals_settings.hpp"

namespace weft::portals::detail {

/// What a rank has and wants. It travels as bytes.
struct Offer {
  Resources resources;
  Settings settings;
  std::uint64_t number_format = 0;  ///< Atomics work only between ranks that store numbers alike.
};

/// What every rank reserves, and then decides by.
struct Terms {
  Limits limits;
  /// A lane for each concurrent call, and the last one for the greeting and the alarm.
  Reservation reservation;
  Count max_in_flight = 0;
  bool reproducible = false;
};

/// Throws for a setting that is out of range.
void check(const Settings& settings);

Offer make_offer(const Resources& resources, const Settings& settings);

/// None if some rank cannot hold even one call of one piece.
std::optional<Terms> agree(std::span<const Offer> offers);

}  // namespace weft::portals::detail
