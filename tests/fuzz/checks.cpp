#include "fuzz/checks.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "support/oracle.hpp"
#include "weft/explain.hpp"
#include "weft/notation.hpp"
#include "weft/pack.hpp"
#include "weft/serialize.hpp"

namespace weft::test {
namespace {

void require(bool holds, const char* claim, const Type& type) {
  if (!holds) {
    std::fprintf(stderr, "Untrue: %s, for %s\n", claim, to_string(type).c_str());
    std::abort();
  }
}

bool is_small(Count value) { return value > -100'000 && value < 100'000; }

/// Whether the oracle can expand the type, spending no more than `budget` steps.
bool affordable(const Type& type, double& budget, double copies = 1) {
  budget -= copies;
  if (budget < 0 || !is_small(type.lb()) || !is_small(type.extent()) || !is_small(type.true_lb()) ||
      !is_small(type.true_ub())) {
    return false;
  }
  if (type.predefined()) {
    return true;
  }
  Contents made = contents(type);
  if (!std::ranges::all_of(made.integers, is_small) ||
      !std::ranges::all_of(made.addresses, is_small)) {
    return false;
  }
  const auto number = [&](Count at) {
    return static_cast<double>(std::max<Count>(made.integers[at], 1));
  };
  double repeats = 1;
  switch (made.combiner) {
    case Combiner::dup:
    case Combiner::resized:
      break;
    case Combiner::contiguous:
      repeats = number(0);
      break;
    case Combiner::subarray:
    case Combiner::darray: {
      const Count at = made.combiner == Combiner::darray ? 2 : 0;
      for (Count dimension = 1; dimension <= made.integers[at]; ++dimension) {
        repeats *= number(at + dimension);
      }
      break;
    }
    case Combiner::indexed:
    case Combiner::hindexed:
    case Combiner::structure:
      for (Count block = 1; block <= made.integers[0]; ++block) {
        repeats += number(block);
      }
      break;
    default:
      repeats = number(0) * number(1);
  }
  return std::ranges::all_of(
      made.types, [&](const Type& part) { return affordable(part, budget, copies * repeats); });
}

void compare_with_oracle(const Type& type) {
  const Description description = describe(type);
  const Typemap item = expand(description);
  require(type.size() == item.size && type.lb() == item.lb && type.extent() == item.extent &&
              type.true_lb() == item.true_lb && type.true_ub() == item.true_ub,
          "the bounds are the typemap's", type);
  constexpr Count count = 2;
  const Typemap items = expand(description, count);
  std::vector<std::byte> memory(items.true_ub - items.true_lb);
  for (const Count displacement : byte_displacements(items)) {
    memory[displacement - items.true_lb] = static_cast<std::byte>(displacement % 251);
  }
  std::vector<std::byte> packed(items.size);
  pack(type, count, ConstBuffer(memory.data(), std::ssize(memory), -items.true_lb), packed);
  const auto origin = reinterpret_cast<std::uintptr_t>(memory.data()) - items.true_lb;
  require(packed == reference_pack(items, reinterpret_cast<const void*>(origin)),
          "the packed bytes are the typemap's", type);
}

}  // namespace

void check_fuzzed_type(const Type& type) {
  require(parse(to_string(type)) == type, "printing and parsing give the same type", type);
  if (type.is_null()) {
    return;
  }
  require(deserialize(serialize(type)) == type, "storing and loading give the same type", type);
  require(!explain(type).empty(), "it can be explained", type);
  if (double budget = 3000; affordable(type, budget)) {
    compare_with_oracle(type);
  }
}

}  // namespace weft::test
