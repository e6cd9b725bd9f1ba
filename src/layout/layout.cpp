#include "layout/layout.hpp"

#include <algorithm>

namespace weft::detail {

Node Layout::repeated(Count count, Count stride, const Node& child) const noexcept {
  if (count == 0 || child.size == 0) {
    return run_node(0);
  }
  if (count == 1) {
    return child;
  }
  if (child.kind == NodeKind::run && child.size == stride) {
    return run_node(count * stride);
  }
  if (child.kind == NodeKind::repeat && Wide{child.count} * child.stride == stride) {
    return repeated(count * child.count, child.stride, nodes[child.child]);
  }
  const Count reach = (count - 1) * stride;
  return {.kind = NodeKind::repeat,
          .child = child.id,
          .count = count,
          .stride = stride,
          .size = count * child.size,
          .low = child.low + std::min<Count>(reach, 0),
          .high = child.high + std::max<Count>(reach, 0),
          .last = child.last + reach,
          .runs = count * child.runs};
}

Count Layout::entry_at(const Node& node, Count position) const noexcept {
  if (node.kind == NodeKind::repeat || node.kind == NodeKind::index) {
    return position / nodes[node.child].size;
  }
  const std::vector<Count>& starts = tables[node.table].starts;
  // Without branches, which a search would mispredict half of the time.
  std::size_t found = 0;
  for (std::size_t left = starts.size(); left > 1; left -= left / 2) {
    found += starts[found + left / 2] <= position ? left / 2 : 0;
  }
  return static_cast<Count>(found);
}

}  // namespace weft::detail
