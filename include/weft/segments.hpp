#pragma once

#include <sys/uio.h>

#include <cstddef>
#include <limits>
#include <span>

#include "weft/buffer.hpp"
#include "weft/count.hpp"
#include "weft/export.h"
#include "weft/type.hpp"

// The data of `count` items as a list of (address, length) in packed order, for zero-copy I/O.
// Runs that follow each other in memory are one segment. The list is never stored.
namespace weft {

WEFT_API Count segment_count(const Type& type, Count count);

/// The byte of the packed stream at which segment `index` starts. One past the last gives the size.
WEFT_API Count segment_position(const Type& type, Count count, Count index);

struct SegmentBatch {
  std::size_t segments = 0;  ///< How many were written.
  Count bytes = 0;           ///< Their total length: add it to the position to go on.
};

/// Lists segments from packed byte `position`, until `out` is full or `byte_budget` is spent.
WEFT_API SegmentBatch segments(const Type& type, Count count, ConstBuffer memory, Count position,
                               std::span<iovec> out,
                               Count byte_budget = std::numeric_limits<Count>::max());

}  // namespace weft
