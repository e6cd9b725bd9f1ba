#pragma once

#include <vector>

#include "layout/arena.hpp"
#include "type/integer_list.hpp"

// The three ways to combine pieces, each giving the normal form of its result. All keep one
// invariant: the sequence of byte addresses is that of their arguments taken literally.
namespace weft::detail {

/// A list is worth keeping as single items, not as blocks, up to this many items a block: one
/// fixed-width move an item beats a loop whose length the CPU cannot predict.
inline constexpr Count short_block_items = 4;

/// Leaves no empty or single repeat, no repeat of touching runs, and no two that could be one.
Piece make_repeat(Arena& arena, Count count, Count stride, const Piece& child);

/// `child` moved by each entry of `list` times `unit` bytes. Leaves no list that is periodic.
Piece make_index(Arena& arena, const IntegerList& list, Count unit, const Piece& child);

/// Leaves no empty piece, no touching runs, no repeat that its neighbour continues, and no list
/// that is periodic.
Piece make_sequence(Arena& arena, std::vector<Piece> pieces);

}  // namespace weft::detail
