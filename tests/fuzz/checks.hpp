#pragma once

#include "weft/type.hpp"

namespace weft::test {

/// Aborts unless a type that a fuzzer made survives printing, serialising and explaining and, if
/// it is small, has the oracle's bounds and packs the oracle's bytes.
void check_fuzzed_type(const Type& type);

}  // namespace weft::test
