#pragma once

#include <cstdint>
#include <utility>

#include "kernels/move_table.hpp"
#include "kernels/portable/bytes.hpp"

// `Lines` has the few AVX-512 instructions that byte permutes need, so that tests can run them on a
// model where the CPU has none.
namespace weft::detail {
namespace {

/// The move of one group. Its tables fit the registers and all its offsets are constants: on Zen 5,
/// reloading a few of them from the stack took half as long again.
template <typename Lines, int Stores, int Loads>
class Crossbar {
 public:
  [[gnu::always_inline]] explicit Crossbar(const Permute& tables) noexcept {
#pragma GCC unroll 4
    for (int i = 0; i < Stores; ++i) {
      picks_[i] = Lines::load(reinterpret_cast<Address>(tables.picks[i]));
      from_later_[i] = Lines::spread_top_bits(picks_[i]);
      stored_[i] = tables.stored[i];
    }
  }

  /// With a mask, the last load takes only those bytes.
  template <typename... Mask>
  [[gnu::always_inline]] void operator()(Address target, Address source,
                                         Mask... mask) const noexcept {
    Line loaded[Loads];
#pragma GCC unroll 4
    for (int k = 0; k < Loads; ++k) {
      const Address from = source + k * line_bytes;
      loaded[k] = k + 1 < Loads ? Lines::load(from) : Lines::load(from, mask...);
    }
#pragma GCC unroll 4
    for (int i = 0; i < Stores; ++i) {
      Line bytes = pick<0>(picks_[i], loaded);
      if constexpr (Loads > 2) {
        bytes = Lines::select(from_later_[i], bytes, pick<2>(picks_[i], loaded));
      }
      Lines::store(target + i * line_bytes, stored_[i], bytes);
    }
  }

 private:
  using Line = typename Lines::Line;

  /// From load number `First` and, if there is one, the next.
  template <int First>
  [[gnu::always_inline]] static Line pick(const Line& picks, const Line (&loaded)[Loads]) noexcept {
    if constexpr (First + 1 < Loads) {
      return Lines::permute(picks, loaded[First], loaded[First + 1]);
    } else {
      return Lines::permute(picks, loaded[First]);
    }
  }

  Line picks_[Stores];
  Line from_later_[Stores];
  std::uint64_t stored_[Stores];
};

template <typename Lines, int Stores, int Loads>
void permute(const Routine& routine, Address target, Address source, Count first,
             Count count) noexcept {
  const auto& tables = static_cast<const Permute&>(routine);
  if (count < tables.least_units) {
    tables.rest->kernel(*tables.rest, target, source, first, count);
    return;
  }
  const Crossbar<Lines, Stores, Loads> move_group(tables);
  target += tables.target_low;
  source += tables.source_low;
  const Count units = tables.group_units;
  const Count target_step = units * tables.target_stride;
  const Count source_step = units * tables.source_stride;
  const Address last_target = target + (count - units) * tables.target_stride;
  const Address last_source = source + (count - units) * tables.source_stride;
  // Only the groups at the ends mask their loads, as Zen 5 does not prefetch for masked ones.
  const Address unmasked_end = last_target - tables.spare_units * tables.target_stride;
  const std::uint64_t mask = tables.last_loaded;
  const Count ahead = tables.prefetch_offset;
  const auto move_next = [&]() __attribute__((always_inline)) {
  // This runs on past the call's end, where the next fragment starts.
#pragma GCC unroll 4
    for (int i = 0; i < Stores; ++i) {
      __builtin_prefetch(reinterpret_cast<const void*>(target + ahead + i * line_bytes));
    }
    move_group(target, source);
    advance(target, target_step);
    advance(source, source_step);
  };

  // The second group moves back to be aligned, and the last one to fit.
  const Count head = tables.first_advance[(tables.aligns_target ? target : source) % line_bytes];
  const Count target_head = head * tables.target_stride;
  const Count source_head = head * tables.source_stride;
  move_group(target, source, mask);
  target += target_head;
  source += source_head;
  if constexpr (Stores + Loads <= 3) {
    for (const Address pairs_end = unmasked_end - target_step; target < pairs_end;) {
      move_next();
      move_next();
    }
  }
  while (target < unmasked_end) {
    move_next();
  }
  for (; target < last_target; target += target_step, source += source_step) {
    move_group(target, source, mask);
  }
  move_group(last_target, last_source, mask);
}

template <typename Lines>
void add_permute_kernels(MoveTable& table) noexcept {
  constexpr int most = max_permute_lines;
  [&]<int... I>(std::integer_sequence<int, I...>) {
    ((table.permute[I / most][I % most] = permute<Lines, 1 + I / most, 1 + I % most>), ...);
  }(std::make_integer_sequence<int, most * most>{});
}

}  // namespace
}  // namespace weft::detail
