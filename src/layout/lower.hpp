#pragma once

#include "layout/layout.hpp"
#include "type/node.hpp"

namespace weft::detail {

/// The normal form of one item, in time and space linear in the type's description.
Layout lower(const TypeNode& type);

}  // namespace weft::detail
