#include "scene.hpp"

#include <algorithm>

namespace weft::test {
namespace {

Type random_struct(Random& random, const std::vector<Predefined>& types, int depth) {
  std::vector<Count> lengths;
  std::vector<Count> displacements;
  std::vector<Type> members;
  Count end = 0;
  const int gaps = random.pick({0, 50});
  for (Count left = random.pick({1, 2, 3, 4, 6, 30}); left > 0; --left) {
    const bool nested = depth > 0 && random.percent(15);
    members.push_back(nested ? random_struct(random, types, depth - 1) : Type(random.pick(types)));
    lengths.push_back(members.back().size() > 200 ? 1 : random.pick({1, 1, 1, 1, 2, 3, 9, 40}));
    displacements.push_back(end + (random.percent(gaps) ? random.between(1, 9) : 0));
    end = displacements.back() + lengths.back() * members.back().extent();
  }
  return resized(structure(lengths, displacements, members), 0, end);
}

}  // namespace

testing::AssertionResult same_bytes(std::span<const std::byte> found,
                                    std::span<const std::byte> expected) {
  const auto [wrong, right] = std::ranges::mismatch(found, expected);
  if (wrong == found.end() && right == expected.end()) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << found.size() << " bytes differ from the " << expected.size()
                                     << " expected at byte " << wrong - found.begin();
}

Memory::Memory(Random& random, const Typemap& typemap, const Stream& values)
    : GuardedBuffer(typemap, Placement::random(random)), typemap_(typemap) {
  reference_unpack(typemap, values, origin());
}

testing::AssertionResult Memory::holds(const Stream& values) const {
  if (!gaps_intact(typemap_)) {
    return testing::AssertionFailure() << "a byte outside the data was written";
  }
  return same_bytes(reference_pack(typemap_, origin()), values);
}

Packed::Packed(Random& random, std::span<const std::byte> contents)
    : Packed(random, std::ssize(contents)) {
  std::ranges::copy(contents, data());
}

testing::AssertionResult Packed::holds(std::span<const std::byte> contents) const {
  if (!margins_intact()) {
    return testing::AssertionFailure() << "a byte outside the packed range was written";
  }
  return same_bytes(bytes(), contents);
}

Sample random_target(Random& random, const std::vector<Predefined>& types) {
  std::vector<Predefined> few = types.empty() ? types_allowing(Op::replace) : types;
  random.shuffle(few);
  few.resize(std::min(few.size(), random.pick<std::size_t>({1, 2, 3, 5, 100})));
  if (random.percent(35)) {
    const Type record = random_struct(random, few, 2);
    return sample_of(record, 1 + random.between(0, 500 * random.scale()) / record.size());
  }
  const bool is_long = random.percent(30);
  return random_sample(random, {.max_entries = is_long ? 8000 : 100,
                                .non_overlapping = true,
                                .long_repeats = is_long,
                                .elements = few});
}

std::vector<Count> fragment_sizes(Random& random, Count size) {
  if (size > 600) {
    return {random.between(1, 40), random.between(41, 1000), random.between(1, size), size};
  }
  return {1, 2, 3, 4, 5, 7, 8, 11, 16, 17, 31, 33, random.between(34, 600), size + 1};
}

std::vector<ByteRange> random_ranges(Random& random, const std::vector<Count>& cuts) {
  std::vector<ByteRange> ranges;
  const Count last = std::ssize(cuts) - 1;
  for (Count first = 0; first < last;) {
    const Count longest = random.pick<Count>({1, 3, 20, 1 + last / 4});
    const Count end = std::min(last, first + random.between(1, longest));
    ranges.push_back({cuts[first], cuts[end]});
    first = end;
  }
  random.shuffle(ranges);
  return ranges;
}

}  // namespace weft::test
