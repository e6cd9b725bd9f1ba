#include "layout/lower.hpp"

#include <memory>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <variant>
#include <vector>

#include "layout/arena.hpp"
#include "layout/rewrite.hpp"

namespace weft::detail {
namespace {

/// Items up to this size move faster one by one than through a short loop.
constexpr Count small_item_bytes = 16;

const TypeNode& node_of(const Type& type) noexcept { return *TypeAccess::node(type); }

/// The type was checked, so the sum fits if the piece holds data, though a term may not.
Piece moved(const Piece& piece, Wide distance) noexcept {
  return piece.at(static_cast<Count>(piece.offset + distance));
}

/// The displacement of each of the `items` in the blocks, where they lie `step` apart.
IntegerList single_items(const Listed& listed, Count items, Count step) {
  // A short block is written out in full whatever its length, which saves a mispredicted branch.
  const auto places = std::make_unique_for_overwrite<Count[]>(items + short_block_items);
  Count* next = places.get();
  for (std::size_t i = 0; i < listed.displacements.size(); ++i) {
    const auto first = static_cast<std::uint64_t>(listed.displacements[i]);
    const Count length = listed.blocklengths[i];
    for (Count k = 0; k < short_block_items || k < length; ++k) {
      next[k] = static_cast<Count>(first + static_cast<std::uint64_t>(k) * step);
    }
    next += length;
  }
  return {std::span(places.get(), next), "displacements"};
}

class Lowering {
 public:
  explicit Lowering(Layout& layout) : arena_(layout) {}

  NodeId node(const Piece& piece) { return arena_.node_of(piece); }

  Piece piece(const TypeNode& type) {
    if (type.size == 0 || std::holds_alternative<Basic>(type.body)) {
      return {0, type.size};
    }
    if (lowered_) {
      if (const auto found = lowered_->find(&type); found != lowered_->end()) {
        return found->second;
      }
    }
    const bool inside_struct = lowered_.has_value();
    const Piece result = body(type);
    if (inside_struct) {
      lowered_->emplace(&type, result);
    }
    return result;
  }

 private:
  Piece body(const TypeNode& type) {
    if (const auto* strided = std::get_if<Strided>(&type.body)) {
      const TypeNode& item = node_of(strided->type);
      const Piece block = make_repeat(arena_, strided->blocklength, item.extent, piece(item));
      return moved(make_repeat(arena_, strided->count, strided->stride, block),
                   strided->displacement);
    }
    if (const auto* listed = std::get_if<Listed>(&type.body)) {
      return list(*listed);
    }
    if (const auto* members = std::get_if<Members>(&type.body)) {
      return structure(*members);
    }
    const PredefinedInfo& pair = info(type.predefined);
    return make_sequence(
        arena_, {{0, info(pair.value).size}, {pair.index_displacement, info(pair.index).size}});
  }

  Piece structure(const Members& members) {
    arena_.share_equal_nodes();
    if (!lowered_) {
      lowered_.emplace();
    }
    std::vector<Piece> pieces;
    pieces.reserve(members.size());
    for (const Member& member : members) {
      if (member.count != 0) {
        pieces.push_back(
            moved(make_repeat(arena_, member.count, member.stride, piece(node_of(member.type))),
                  member.displacement));
      }
    }
    return make_sequence(arena_, std::move(pieces));
  }

  Piece list(const Listed& listed) {
    const TypeNode& item = node_of(listed.type);
    if (!listed.blocklengths.empty()) {
      arena_.share_equal_nodes();
      return uneven_list(listed, piece(item), item.extent);
    }
    return make_index(arena_, listed.displacements, listed.unit,
                      make_repeat(arena_, listed.blocklength, item.extent, piece(item)));
  }

  Piece uneven_list(const Listed& listed, const Piece& item, Count extent) {
    const std::size_t blocks = listed.displacements.size();
    const Count items = listed.blocklengths.visit(
        [](auto lengths) { return std::accumulate(lengths.begin(), lengths.end(), Count{0}); });
    const bool moves_singly =
        !item.is_run() || item.size != extent || item.size <= small_item_bytes;
    if (moves_singly && items / short_block_items < static_cast<Count>(blocks)) {
      const Count step = listed.unit == extent ? 1 : extent;
      return make_index(arena_, single_items(listed, items, step), listed.unit, item);
    }
    std::vector<Piece> pieces;
    pieces.reserve(blocks);
    for (std::size_t i = 0; i < blocks; ++i) {
      pieces.push_back(moved(make_repeat(arena_, listed.blocklengths[i], extent, item),
                             Wide{listed.displacements[i]} * listed.unit));
    }
    return make_sequence(arena_, std::move(pieces));
  }

  Arena arena_;
  /// Only a struct can use a type twice, so this starts at the first one.
  std::optional<std::unordered_map<const TypeNode*, Piece>> lowered_;
};

}  // namespace

Layout lower(const TypeNode& type) {
  Layout layout;
  Lowering lowering(layout);
  const Piece whole = lowering.piece(type);
  layout.root = lowering.node(whole);
  layout.displacement = whole.offset;
  return layout;
}

}  // namespace weft::detail
