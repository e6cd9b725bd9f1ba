#pragma once

#include "weft/buffer.hpp"
#include "weft/count.hpp"
#include "weft/export.h"
#include "weft/type.hpp"

// Each call returns the data bytes that it copied. One that throws has changed nothing.
// The result is as if the source were packed and then unpacked into the target, so the two may
// overlap. A large call may use up to `threads` OpenMP threads.
namespace weft {

WEFT_API Count copy(const Type& type, Count count, const ConstBuffer& source, const Buffer& target,
                    int threads = 1);

/// The source's signature must be the target's or a prefix of it. A longer source is the error
/// `truncated`, and a different one `signature_mismatch`.
WEFT_API Count copy(const Type& source_type, Count source_count, const ConstBuffer& source,
                    const Type& target_type, Count target_count, const Buffer& target,
                    int threads = 1);

}  // namespace weft
