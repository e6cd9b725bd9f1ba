#include "layout/order.hpp"

#include <algorithm>

namespace weft::detail {

RunOrder::RunOrder(const Layout& layout) : layout_(layout), last_segments_(layout.nodes.size()) {
  facts_.reserve(layout.nodes.size());
  // The arena holds children before their parents.
  for (const Node& node : layout.nodes) {
    const bool listed = node.kind != NodeKind::run && node.kind != NodeKind::repeat;
    facts_.push_back(listed ? scan_entries(node) : facts(node));
  }
}

RunOrder::Facts RunOrder::facts(const Node& node) const noexcept {
  if (node.kind == NodeKind::run) {
    return {};
  }
  if (node.kind != NodeKind::repeat) {
    return facts_[node.id];
  }
  const Facts& inner = facts_[node.child];
  const Count child_end = layout_.nodes[node.child].last;
  return {.breaks = node.count * inner.breaks + (node.stride == child_end ? 0 : node.count - 1),
          .depth = inner.depth + 1,
          .monotonic = inner.monotonic && node.stride >= child_end};
}

RunOrder::Facts RunOrder::scan_entries(const Node& node) {
  std::vector<Count>& last_segments = last_segments_[node.id];
  last_segments.reserve(static_cast<std::size_t>(node.count));
  Facts result;
  Count end = 0;
  for (Count i = 0; i < node.count; ++i) {
    const Node entry = layout_.entry(node, i);
    const Count offset = layout_.entry_offset(node, i);
    const Facts inner = facts(entry);
    result.breaks += inner.breaks + (offset == end ? 0 : 1);
    result.depth = std::max(result.depth, inner.depth + (node.kind == NodeKind::sequence ? 0 : 1));
    result.monotonic = result.monotonic && inner.monotonic && offset >= end;
    last_segments.push_back(result.breaks);
    end = offset + entry.last;
  }
  return result;
}

Count RunOrder::segment_position(const Node& node, Count segment) const noexcept {
  if (segment == 0) {
    return 0;
  }
  // A segment starts in the first entry that ends in it or in a later one.
  Count index = 0;
  Count first_segment = 0;
  if (node.kind == NodeKind::repeat) {
    const Count inner = facts_[node.child].breaks;
    const Count each = inner + (node.stride == layout_.nodes[node.child].last ? 0 : 1);
    index = segment <= inner ? 0 : (segment - inner - 1) / each + 1;
    first_segment = index * each;
  } else {
    const std::vector<Count>& last_segments = last_segments_[node.id];
    index = std::ranges::lower_bound(last_segments, segment) - last_segments.begin();
    first_segment = last_segments[index] - facts(layout_.entry(node, index)).breaks;
  }
  return layout_.entry_start(node, index) +
         segment_position(layout_.entry(node, index), segment - first_segment);
}

}  // namespace weft::detail
