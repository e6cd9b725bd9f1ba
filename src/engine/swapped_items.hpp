#pragma once

#include <optional>

#include "engine/items.hpp"
#include "kernels/dense.hpp"
#include "type/signature.hpp"

namespace weft::detail {

/// Ways to change byte order while moving, with no pass of its own. At most one is set.
struct SwappedItems {
  /// The same memory, described with the bytes of each scalar listed backwards, if a kernel that
  /// picks bytes by tables serves that.
  std::optional<Items> items;
  /// For unpacking where no such kernel does.
  const SwappingStores* stores = nullptr;
  Count row_bytes = 0;   ///< The packed bytes of one loop of them,
  Count row_stride = 0;  ///< and the distance in memory to the next loop.
};

/// Finds one if the items are a long loop of short units. `root` is that of their signature.
SwappedItems swapped_items(const Items& items, const Symbol& root, Direction way);

}  // namespace weft::detail
