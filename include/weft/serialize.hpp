#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "weft/export.h"
#include "weft/type.hpp"

// A type as bytes that any machine and any later release can load: see docs/serialization.md.
namespace weft {

/// Shared parts are written once, and names are kept.
WEFT_API std::vector<std::byte> serialize(const Type& type);

/// Takes any bytes. Throws corrupt_data unless they are exactly one serialised type.
WEFT_API Type deserialize(std::span<const std::byte> bytes);

}  // namespace weft
