#include "layout/overlap.hpp"

#include <gtest/gtest.h>

#include <set>

#include "layout/lower.hpp"
#include "layout/stride_sums.hpp"
#include "support/generator.hpp"
#include "support/property.hpp"
#include "weft/notation.hpp"

namespace weft::test {
namespace {

detail::Multiples random_multiples(Random& random) {
  const Count least = random.between(-9, 9);
  return {random.between(1, 24) * random.pick({1, -1}), least, least + random.between(0, 12)};
}

TEST(StrideSums, AreThoseOfTheTwoLoops) {
  check_property(3000, [](Random& random) {
    const detail::Multiples first = random_multiples(random);
    const detail::Multiples second = random_multiples(random);
    const Count after = random.between(-400, 200);
    const Count before = after + random.between(0, 600);
    std::set<Count> wanted;
    for (Count i = first.least; i <= first.most; ++i) {
      for (Count j = second.least; j <= second.most; ++j) {
        if (const Count sum = i * first.stride + j * second.stride; after < sum && sum < before) {
          wanted.insert(sum);
        }
      }
    }
    std::vector<Count> found;
    EXPECT_FALSE(detail::StrideSums(first, second, after, before).any([&](detail::Wide sum) {
      found.push_back(static_cast<Count>(sum));
      return false;
    }));
    EXPECT_EQ(found, std::vector(wanted.begin(), wanted.end()));
  });
}

/// One or two loops around a tooth. Their strides have a common factor, so that they often miss.
Type random_comb(Random& random, Count unit) {
  Type comb = parse(random.pick({"char", "short", "int", "hindexed_block(1,[0,2,7],char)"}));
  for (Count loops = random.between(1, 2); loops > 0; --loops) {
    const Count stride = random.between(1, 30) * random.pick({unit, -unit});
    comb = hvector(random.between(2, 25), 1, stride, comb);
  }
  return comb;
}

TEST(Overlap, IsFoundWithoutListingRuns) {
  check_property(3000, [](Random& random) {
    const Count unit = random.pick<Count>({1, 3, 4, 8, 16});
    const Type first = random_comb(random, unit);
    const Type second = random_comb(random, unit);
    const Sample sample = sample_of(
        random.percent(30) ? first
                           : structure({1, 1}, {0, random.between(-99, 99)}, {first, second}));
    const detail::Layout layout = detail::lower(detail::usable_node(sample.type));
    EXPECT_EQ(has_overlap(layout, layout.top(), 0), overlaps(sample.typemap)) << sample;
  });
}

TEST(Overlap, IsExactForHugeLoopsOfDifferentStrides) {
  const auto combs = [](Count shift) {
    return structure(
        {1, 1}, {0, shift},
        {parse("hvector(1000000000000,1,16,int)"), parse("hvector(1000000000000,1,24,int)")});
  };
  EXPECT_FALSE(overlaps_exactly(combs(4)));
  EXPECT_TRUE(overlaps_exactly(combs(5)));

  // With coprime strides a and b, i * a + j * b first repeats itself at i = b and j = a.
  constexpr Count a = 2'000'000'000;
  constexpr Count b = a + 1;
  const auto grid = [](Count is, Count js) {
    return hvector(is, 1, a, hvector(js, 1, b, Predefined::char_));
  };
  EXPECT_FALSE(overlaps_exactly(grid(b, a + 1)));
  EXPECT_FALSE(overlaps_exactly(grid(b + 1, a)));
  EXPECT_TRUE(overlaps_exactly(grid(b + 1, a + 1)));
}

// Two combs too long to list: they collide exactly when their first few teeth do.
TEST(Overlap, IsExactForInterleavedPartsOfAnySize) {
  check_property(300, [](Random& random) {
    const GeneratorOptions small{.max_depth = 2,
                                 .max_entries = 12,
                                 .max_span = 100,
                                 .non_overlapping = true,
                                 .markers = false};
    const Type first = random_sample(random, small).type;
    const Type second = random_sample(random, small).type;
    const Count stride = random.between(60, 160) * random.pick({1, -1});
    const Count shift = random.between(-200, 200);
    const auto combs = [&](Count teeth) {
      return structure({1, 1}, {first.size() == 0 ? 0 : -first.true_lb(), shift - second.true_lb()},
                       {hvector(teeth, 1, stride, first), hvector(teeth + 1, 1, stride, second)});
    };
    EXPECT_EQ(overlaps_exactly(combs(1'000'000'000'000)), overlaps(sample_of(combs(12)).typemap))
        << to_string(combs(12));
  });
}

TEST(Overlap, ColumnsOfAHugeMatrixAreJudgedByTheirStrides) {
  const Type column = parse("resized(vector(1000000000,1,1000000,double),0,8)");
  EXPECT_EQ(overlap(column, 1000000), Overlap::no);
  EXPECT_EQ(overlap(column, 1000001), Overlap::yes);
}

}  // namespace
}  // namespace weft::test
