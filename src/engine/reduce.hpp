#pragma once

#include "engine/items.hpp"
#include "weft/pack.hpp"

namespace weft::detail {

/// Combines a packed stream in this machine's representation with the items. It checks the range,
/// the packed buffer and the reduction itself.
Count unpack_reduced(const Items& items, ConstBuffer packed, Reduction reduction,
                     const Options& options);

}  // namespace weft::detail
