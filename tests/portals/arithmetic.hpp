#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "weft/offload.hpp"

// Portals' arithmetic, written from its header, and values to try it on.
namespace weft::portals::testing {

using Bytes = std::vector<std::byte>;

struct Pair {
  Predefined type;
  Op op;
  Datatype datatype;
  Atomic atomic;
};

/// Each datatype with each atomic that Portals has for it, and a C type and an op that map to them.
std::vector<Pair> all_pairs();

Count size_of(Datatype datatype);
bool has_atomic(Datatype datatype, Atomic atomic);

/// `target = target atomic source`, element by element.
void combine(Datatype datatype, Atomic atomic, std::span<const std::byte> source,
             std::byte* target);

/// Values whose reduction is exact in any order, over thousands of ranks, and shows a missing rank.
Bytes contribution(const Pair& pair, Count count, int rank, std::uint64_t seed);
Bytes reduction_of_contributions(const Pair& pair, Count count, int ranks, std::uint64_t seed);

/// Compares values, which skips the padding of a long double.
bool same_values(Datatype datatype, std::span<const std::byte> left,
                 std::span<const std::byte> right);

}  // namespace weft::portals::testing
