#pragma once

#include <utility>

#include "kernels/move_table.hpp"
#include "kernels/portable/bytes.hpp"

// Fixed-width moves: the loops that a careful user would write, one for each set of widths.
namespace weft::detail {
namespace {

/// The bytes of move `position` in pass shape number `shape`, which has `moves` positions.
consteval int width_of(int shape, int moves, int position) {
  int width_class = 0;
  for (int place = moves; place >= moves - position; --place) {
    const auto shapes_before = [place](int top) {
      int count = 1;
      for (int i = 1; i <= place; ++i) {
        count = count * (top + i - 1) / i;
      }
      return count;
    };
    for (width_class = 0; place > 0 && shapes_before(width_class + 1) <= shape;) {
      ++width_class;
    }
    shape -= place > 0 ? shapes_before(width_class) : 0;
  }
  return (1 << width_class) / 2;
}

/// The moves of one unit, with their offsets from the first move's held in registers.
template <int Shape, int Moves>
struct UnitMoves {
  static constexpr int widths[] = {width_of(Shape, Moves, 0), width_of(Shape, Moves, 1),
                                   width_of(Shape, Moves, 2), width_of(Shape, Moves, 3)};
  /// Units to a loop turn, so that the turn's own cost is shared by about four moves.
  static constexpr int unroll = widths[1] == 0 ? 4 : (widths[2] == 0 ? 2 : 1);

  [[gnu::always_inline]] explicit UnitMoves(const Pass& pass) noexcept {
#pragma GCC unroll 4
    for (int i = 0; i < max_pass_moves; ++i) {
      to[i] = pass.target_offsets[i] - pass.target_offsets[0];
      from[i] = pass.source_offsets[i] - pass.source_offsets[0];
    }
  }

  [[gnu::always_inline]] void operator()(Address target, Address source) const noexcept {
    move<widths[0]>(target, source);
    move<widths[1]>(target + to[1], source + from[1]);
    move<widths[2]>(target + to[2], source + from[2]);
    move<widths[3]>(target + to[3], source + from[3]);
  }

  Count to[max_pass_moves];
  Count from[max_pass_moves];
};

template <typename Unit>
[[gnu::always_inline]] inline void stride_through(const Unit& unit, Address target,
                                                  Count target_stride, Address source,
                                                  Count source_stride, Count count) noexcept {
  for (; count >= Unit::unroll; count -= Unit::unroll) {
#pragma GCC unroll 4
    for (int i = 0; i < Unit::unroll; ++i) {
      unit(target + Address(i) * target_stride, source + Address(i) * source_stride);
    }
    target += Address{Unit::unroll} * target_stride;
    source += Address{Unit::unroll} * source_stride;
  }
  for (; count > 0; --count, target += target_stride, source += source_stride) {
    unit(target, source);
  }
}

template <typename Unit>
void strided(const Routine& routine, Address target, Address source, Count /*first*/,
             Count count) noexcept {
  const auto& pass = static_cast<const Pass&>(routine);
  stride_through(Unit(pass), target + pass.target_offsets[0], pass.target_stride,
                 source + pass.source_offsets[0], pass.source_stride, count);
}

template <typename Unit>
void grid(const Routine& routine, Address target, Address source, Count /*first*/,
          Count count) noexcept {
  const Grid pass = static_cast<const Grid&>(routine);
  const Unit unit(pass);
  target += pass.target_offsets[0];
  source += pass.source_offsets[0];
  for (; count > 0; --count) {
    stride_through(unit, target, pass.target_stride, source, pass.source_stride, pass.inner_count);
    target += pass.outer_target_stride;
    source += pass.outer_source_stride;
  }
}

template <typename Unit, Direction Way>
void listed(const Routine& routine, Address target, Address source, Count first,
            Count count) noexcept {
  const auto& pass = static_cast<const Pass&>(routine);
  const Unit unit(pass);
  const Address target_stride = pass.target_stride;
  const Address source_stride = pass.source_stride;
  target += pass.target_offsets[0];
  source += pass.source_offsets[0];
  const auto move_unit = [&](Count entry) {
    if constexpr (Way == packing) {
      unit(target, source + entry * source_stride);
      target += target_stride;
    } else {
      unit(target + entry * target_stride, source);
      source += source_stride;
    }
  };
  const std::int32_t* entry = pass.list + first;
  const std::int32_t* const end = entry + count;
  for (const std::int32_t* const stop = end - count % Unit::unroll; entry != stop;
       entry += Unit::unroll) {
#pragma GCC unroll 4
    for (int i = 0; i < Unit::unroll; ++i) {
      move_unit(entry[i]);
    }
  }
  for (; entry != end; ++entry) {
    move_unit(*entry);
  }
}

/// Fills in the shapes whose widest move is from `Least` to `Most` bytes.
template <int Least, int Most>
void add_passes(MoveTable& table) noexcept {
  const auto add_pass = [&]<int Shape>() {
    using Unit = UnitMoves<Shape, max_pass_moves>;
    if constexpr (Unit::widths[0] >= Least && Unit::widths[0] <= Most) {
      table.strided[Shape] = strided<Unit>;
      table.listed[packing][Shape] = listed<Unit, packing>;
      table.listed[unpacking][Shape] = listed<Unit, unpacking>;
    }
    if constexpr (Shape < grid_shapes) {
      using Pair = UnitMoves<Shape, 2>;
      if constexpr (Pair::widths[0] >= Least && Pair::widths[0] <= Most) {
        table.grid[Shape] = grid<Pair>;
      }
    }
  };
  [&]<int... Shapes>(std::integer_sequence<int, Shapes...>) {
    (add_pass.template operator()<Shapes>(), ...);
  }(std::make_integer_sequence<int, pass_shapes>{});
  table.widest_move = Most;
}

}  // namespace
}  // namespace weft::detail
