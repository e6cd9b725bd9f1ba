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

}  // namespace weft::detail
