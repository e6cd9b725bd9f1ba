#pragma once

#include <chrono>

#include "weft/count.hpp"

namespace weft::portals {

/// Where ranks differ, all use the lowest limit, and are reproducible if one asks to be.
/// The timeout is each rank's own.
struct Settings {
  /// Larger messages go to MPI. The card's limits can lower this.
  Count max_bytes = 65536;
  /// The largest put, in bytes. With 0 it is the card's largest atomic.
  Count max_put_size = 0;
  /// How many messages of one call may have left a rank and not yet arrived.
  int max_in_flight = 4;
  /// How many calls can be on the card at once. Later ones queue. At most 64.
  int concurrent_calls = 2;
  /// Combines floating-point values in a fixed order, so that every run rounds alike.
  bool reproducible = true;
  /// Ends a wait for the card with an error. With 0 a wait has no end.
  std::chrono::milliseconds timeout{0};
};

}  // namespace weft::portals
