#pragma once

#include "weft/buffer.hpp"
#include "weft/count.hpp"
#include "weft/export.h"
#include "weft/op.hpp"
#include "weft/type.hpp"

// `target = source op target`, element by element. Each call returns the data bytes that it
// combined. One that throws has changed nothing. The two may overlap: the source is read as it was
// before the call. A large call may use up to `threads` OpenMP threads, which then call a user's
// function at the same time. That function must not throw.
namespace weft {

WEFT_API Count reduce(const Type& type, Count count, const ConstBuffer& source,
                      const Buffer& target, const Reduction& reduction, int threads = 1);

/// The signatures must match, as for `copy` between two types.
WEFT_API Count reduce(const Type& source_type, Count source_count, const ConstBuffer& source,
                      const Type& target_type, Count target_count, const Buffer& target,
                      const Reduction& reduction, int threads = 1);

}  // namespace weft
