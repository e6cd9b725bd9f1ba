#pragma once

#include <cstdint>

#include "weft/count.hpp"
#include "weft/export.h"
#include "weft/type.hpp"

// What the arrangement of the data bytes of `count` items is like. Each makes the type's plan.
namespace weft {

/// The data bytes come in rising address order.
WEFT_API bool is_monotonic(const Type& type, Count count = 1);

/// They also form one run.
WEFT_API bool is_contiguous(const Type& type, Count count = 1);

/// The run of one item also fills the extent, so that many items are one run.
WEFT_API bool is_gap_free(const Type& type);

/// How many loops nest in the normal form: 0 for one run.
WEFT_API int loop_depth(const Type& type);

enum class Overlap : std::uint8_t { no, yes, unknown };

/// Whether some byte is in two entries, judged in time that depends on the description only.
WEFT_API Overlap overlap(const Type& type, Count count = 1);

/// The exact answer. It may take very long if three or more huge loops, or many listed parts,
/// interleave.
WEFT_API bool overlaps_exactly(const Type& type, Count count = 1);

}  // namespace weft
