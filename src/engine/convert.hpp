#pragma once

#include "engine/items.hpp"
#include "weft/pack.hpp"

// Packing for another representation, which `options` must hold. The range counts bytes of the
// converted stream. These check the range, the packed buffer and the reduction themselves.
namespace weft::detail {

Count converted_size(const TypeNode& node, Count count, const Representation& representation);

Count pack_converted(const Items& items, Buffer packed, const Options& options);
Count unpack_converted(const Items& items, ConstBuffer packed, Reduction reduction,
                       const Options& options);

}  // namespace weft::detail
