#pragma once

#include "weft/type.hpp"

namespace weft::bridge {

/// The same data as `type`, with its outermost constructor replaced by ones that every MPI gets
/// right: no count past an int, no empty block, and no stride (Open MPI reads -1 as "the extent").
/// The bounds may differ. `type` is derived and holds data.
Type plain_form(const Type& type);

}  // namespace weft::bridge
