#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <unordered_map>

#include "layout/layout.hpp"

namespace weft::detail {

/// A shape and where its first byte lies. A run needs no node until something refers to it.
struct Piece {
  static constexpr NodeId no_node = std::numeric_limits<NodeId>::max();

  Count offset = 0;
  Count size = 0;
  NodeId node = no_node;

  [[nodiscard]] bool is_run() const noexcept { return node == no_node; }
  [[nodiscard]] bool same_shape(const Piece& other) const noexcept {
    return size == other.size && node == other.node;
  }
  [[nodiscard]] Piece at(Count new_offset) const noexcept { return {new_offset, size, node}; }
};

/// Adds nodes to a layout, and keeps equal ones single so that shapes compare by number.
class Arena {
 public:
  explicit Arena(Layout& layout) : layout_(layout) { layout_.nodes.reserve(4); }

  [[nodiscard]] const Layout& layout() const noexcept { return layout_; }

  /// Starts looking for equal nodes. A chain of vectors has none, and is planned faster without.
  void share_equal_nodes() {
    if (!known_) {
      known_.emplace();
    }
  }

  Piece place(Count offset, const Node& node);
  /// The node of a piece, in the arena.
  NodeId node_of(const Piece& piece);
  /// The node of a piece, perhaps made on the fly.
  [[nodiscard]] Node shape(const Piece& piece) const noexcept {
    return piece.is_run() ? run_node(piece.size) : layout_.nodes[piece.node];
  }

  std::uint32_t add(IntegerList list);
  std::uint32_t add(Table table);

 private:
  using ByHash = std::unordered_multimap<std::uint64_t, std::uint32_t>;
  struct Known {
    ByHash nodes;
    ByHash lists;
    ByHash tables;
  };

  NodeId add(const Node& node);
  template <typename T>
  std::uint32_t intern(std::vector<T>& all, ByHash Known::* by_hash, T value);

  Layout& layout_;
  std::optional<Known> known_;
};

}  // namespace weft::detail
