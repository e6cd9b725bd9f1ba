#pragma once

#include <functional>

#include "support/random.hpp"

namespace weft::test {

/// Has RapidCheck run `property` on `cases` random sources of growing scale. The property uses
/// GoogleTest's assertions; the smallest failing case that is found gets reported.
/// The seed is fixed. RC_PARAMS="seed=7 max_success=1000" gives another, and ten times the cases.
void check_property(int cases, const std::function<void(Random&)>& property);

/// False if RC_PARAMS asks for fewer cases than usual.
bool runs_all_cases();

}  // namespace weft::test
