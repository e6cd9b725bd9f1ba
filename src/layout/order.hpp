#pragma once

#include <vector>

#include "layout/layout.hpp"

namespace weft::detail {

/// How the runs of a layout follow each other. It takes a pass over every list, which packing does
/// not need, so it is worked out apart from the layout. Queries take any node of the layout, or a
/// repeat of one.
class RunOrder {
 public:
  explicit RunOrder(const Layout& layout);

  [[nodiscard]] bool is_monotonic(const Node& node) const noexcept { return facts(node).monotonic; }
  [[nodiscard]] int loop_depth(const Node& node) const noexcept { return facts(node).depth; }

  /// Segments are runs, with those that follow each other in memory joined.
  [[nodiscard]] Count segment_count(const Node& node) const noexcept {
    return node.size == 0 ? 0 : facts(node).breaks + 1;
  }
  /// The packed position at which a segment starts.
  [[nodiscard]] Count segment_position(const Node& node, Count segment) const noexcept;

 private:
  struct Facts {
    Count breaks = 0;  ///< Places where the next byte is not the next in memory.
    int depth = 0;
    bool monotonic = true;
  };

  [[nodiscard]] Facts facts(const Node& node) const noexcept;
  Facts scan_entries(const Node& node);

  const Layout& layout_;
  std::vector<Facts> facts_;
  /// For each node that lists its entries, the segment in which each entry ends.
  std::vector<std::vector<Count>> last_segments_;
};

}  // namespace weft::detail
