#include "weft/copy.hpp"

#include <algorithm>
#include <numeric>

#include "scene.hpp"
#include "support/errors.hpp"
#include "support/property.hpp"
#include "weft/reduce.hpp"

namespace weft::test {
namespace {

// The same elements elsewhere, with room for more: packed tight, with gaps, or out of order.
Sample rearranged(Random& random, const Typemap& typemap, Count more) {
  std::vector<Entry> entries = typemap.entries;
  entries.insert(entries.end(), more, {Predefined::int_, 0, 4});
  std::vector<std::size_t> order(entries.size());
  std::iota(order.begin(), order.end(), 0);
  if (random.percent(25)) {
    random.shuffle(order);
  }
  std::vector<Count> displacements(entries.size());
  std::vector<Type> types(entries.size());
  const int gaps = random.pick({0, 1, 30});
  Count end = 0;
  for (const std::size_t index : order) {
    displacements[index] = end + (random.percent(gaps) ? random.between(1, 30 / gaps * 10) : 0);
    types[index] = entries[index].type;
    end = displacements[index] + entries[index].size;
  }
  return sample_of(structure(std::vector<Count>(entries.size(), 1), displacements, types));
}

TEST(Copy, BetweenBuffersOfOneType) {
  check_property(150, [](Random& random) {
    const Sample sample = random_target(random);
    SCOPED_TRACE(testing::Message() << sample);
    const Stream values = random_values(random, sample.typemap);
    const Memory source(random, sample.typemap, values);
    const Memory target(random, sample.typemap, Stream(values.size()));
    EXPECT_EQ(copy(sample.type, sample.count, source.buffer(), target.buffer()),
              std::ssize(values));
    EXPECT_TRUE(target.holds(values));
    EXPECT_TRUE(source.holds(values));
  });
}

TEST(Copy, BetweenTwoTypesLeavesTheRestOfALongerTarget) {
  check_property(150, [](Random& random) {
    const Sample from = random_target(random);
    SCOPED_TRACE(testing::Message() << from);
    const Sample to = rearranged(random, from.typemap, random.pick({0, 0, 3}));
    const Stream values = random_values(random, from.typemap);
    Stream expected = random_values(random, to.typemap);
    const Memory source(random, from.typemap, values);
    const Memory target(random, to.typemap, expected);
    EXPECT_EQ(copy(from.type, from.count, source.buffer(), to.type, 1, target.buffer()),
              std::ssize(values));
    std::ranges::copy(values, expected.begin());
    EXPECT_TRUE(target.holds(expected));
  });
}

TEST(Copy, OverlappingBuffersActAsIfTheSourceWerePackedFirst) {
  check_property(400, [](Random& random) {
    const Op op = random.pick({Op::replace, Op::replace, Op::sum});
    const std::vector integers{Predefined::short_, Predefined::int_, Predefined::int128_t};
    Sample from = op == Op::sum ? random_target(random, integers) : random_target(random);
    const bool one_type = random.percent(50);
    Sample to = one_type ? from : rearranged(random, from.typemap, 0);
    if (random.percent(50)) {
      std::swap(from, to);
    }
    const Count source_size = from.typemap.true_ub - from.typemap.true_lb;
    const Count target_size = to.typemap.true_ub - to.typemap.true_lb;
    const Count centred = (source_size - target_size) / 2;
    const Count shift = random.pick(
        {Count{0}, centred + random.between(-20, 20), random.between(-target_size, source_size)});
    SCOPED_TRACE(testing::Message() << name(op) << ", shifted by " << shift << ": " << from);

    const Count source_start = std::max<Count>(-shift, 0);
    const Count target_start = std::max<Count>(shift, 0);
    Stream bytes(std::max(source_start + source_size, target_start + target_size));
    random.fill(bytes);
    const Packed both(random, bytes);
    const auto origin = [](std::byte* start, Count at, const Sample& sample) {
      return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(start) + at -
                                     sample.typemap.true_lb);
    };
    const Stream in = reference_pack(from.typemap, origin(bytes.data(), source_start, from));
    void* const expected = origin(bytes.data(), target_start, to);
    reference_unpack(to.typemap,
                     reference_reduce(to.typemap, op, in, reference_pack(to.typemap, expected)),
                     expected);

    const void* source = origin(both.data(), source_start, from);
    void* target = origin(both.data(), target_start, to);
    if (one_type) {
      reduce(from.type, from.count, source, target, op);
    } else {
      reduce(from.type, from.count, source, to.type, to.count, target, op);
    }
    EXPECT_TRUE(both.holds(bytes));
  });
}

TEST(Copy, TransposesInPlace) {
  constexpr Count side = 100;
  std::vector<int> matrix(side * side);
  std::iota(matrix.begin(), matrix.end(), 0);
  const Type column = resized(vector(side, 1, side, Predefined::int_), 0, sizeof(int));
  copy(column, side, matrix, Predefined::int_, side * side, matrix);
  for (Count index = 0; index < side * side; ++index) {
    ASSERT_EQ(matrix[index], index % side * side + index / side);
  }
}

TEST(Copy, RefusesAndChangesNothing) {
  using enum Predefined;
  const std::vector<int> source(8, 1);
  std::vector<int> target(8, 2);
  const Type mixed = structure({2, 1}, {0, 8}, {int_, float_});
  EXPECT_REFUSED(copy(int_, 5, source, int_, 4, target), truncated, "5", "4");
  EXPECT_REFUSED(copy(int_, 3, source, mixed, 1, target), signature_mismatch, "element 2", "float");
  EXPECT_REFUSED(copy(int_, 4, source, int_, 9, target), buffer_too_small, "target");
  EXPECT_REFUSED(copy(int_, -1, source, target), invalid_argument, "-1");
  EXPECT_REFUSED(copy(Type(), 1, source, target), unusable_type, "null");
  const UserOp unused{[](const void*, void*, Count, Predefined, void*) { ADD_FAILURE(); }};
  EXPECT_REFUSED(reduce(int_, 3, source, two_int, 2, target, unused), signature_mismatch, "pair");
  EXPECT_EQ(target, std::vector<int>(8, 2));
}

}  // namespace
}  // namespace weft::test
