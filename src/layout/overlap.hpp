#pragma once

#include "layout/layout.hpp"
#include "weft/properties.hpp"

namespace weft::detail {

/// Whether two entries of `node` share a byte, as far as the description alone tells.
Overlap estimate_overlap(const Layout& layout, const Node& node);

/// The exact answer. Parts with up to about `sortable_runs` runs are listed and sorted, and larger
/// ones searched.
bool has_overlap(const Layout& layout, const Node& node, Count sortable_runs = Count{1} << 24);

/// The entries of `node`, as a range of indices, whose data may lie from `first` up to `end`.
ByteRange entries_near(const Layout& layout, const Node& node, Wide first, Wide end) noexcept;

}  // namespace weft::detail
