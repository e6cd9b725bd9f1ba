#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weft/count.hpp"
#include "weft/type.hpp"
#include "workloads/hand_loop.hpp"

namespace weft::bench {

/// A layout with the loops that a careful user would write for it. Its data start at or after
/// displacement 0.
struct Workload {
  std::string name;
  std::string family;
  Type type;
  Count count = 1;
  HandLoops hand{};
  Shape bounds{};  ///< Without the lists, which `shape` adds.
  std::vector<std::int32_t> offsets{};
  std::vector<std::int32_t> lengths{};
  HandLoops second_hand{};  ///< If set, another way to write the loops. The faster one counts.
  int memory_misalignment = 0;
  int packed_misalignment = 0;

  [[nodiscard]] Count memory_bytes() const { return type.span(count).end; }
  [[nodiscard]] Count packed_bytes() const { return type.size() * count; }

  /// The hand loops' last argument. It points into this workload.
  [[nodiscard]] Shape shape() const {
    Shape result = bounds;
    result.offsets = offsets.data();
    result.lengths = lengths.data();
    return result;
  }

  void hand_pack(const void* memory, void* packed) const {
    hand.pack(static_cast<const std::byte*>(memory), static_cast<std::byte*>(packed), shape());
  }
  void hand_unpack(const void* packed, void* memory) const {
    hand.unpack(static_cast<const std::byte*>(packed), static_cast<std::byte*>(memory), shape());
  }
};

/// The 20 standard layouts, family by family: dense, transpose, sparse, blocks and tiny.
std::vector<Workload> standard_workloads();

/// The compiler flags of their hand loops.
std::string_view hand_loop_flags();

/// `count` different numbers below `range` in random order, the same on every call.
std::vector<std::int32_t> random_list(Count count, Count range);

/// `list` with each entry multiplied by `factor`.
std::vector<std::int32_t> scaled(std::vector<std::int32_t> list, int factor);

}  // namespace weft::bench
