#pragma once

#include <optional>

#include "engine/items.hpp"
#include "kernels/routine.hpp"
#include "type/signature.hpp"

namespace weft::detail {

/// The same memory, described with the bytes of each scalar listed backwards, so that the kernels
/// that pick bytes by tables change the byte order for free. None unless the items are a long loop
/// of short units that such a kernel serves. `root` is that of their signature.
std::optional<Items> swapped_items(const Items& items, const Symbol& root, Direction way);

}  // namespace weft::detail
