#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "support/generator.hpp"
#include "support/property.hpp"
#include "weft/builder.hpp"

namespace weft::test {
namespace {

void expect_bounds(const Type& type, const Typemap& map) {
  EXPECT_EQ(type.size(), map.size);
  EXPECT_EQ(type.lb(), map.lb);
  EXPECT_EQ(type.ub(), map.lb + map.extent);
  EXPECT_EQ(type.extent(), map.extent);
  EXPECT_EQ(type.true_lb(), map.true_lb);
  EXPECT_EQ(type.true_ub(), map.true_ub);
  EXPECT_EQ(type.true_extent(), map.true_ub - map.true_lb);
  EXPECT_EQ(type.alignment(), map.alignment);
  EXPECT_EQ(type.elements(), std::ssize(map.entries));
  EXPECT_EQ(type.has_user_bounds(), !map.markers.empty());
}

TEST(Bounds, OfEveryPredefinedTypeAreTheTypemaps) {
  for (const PredefinedInfo& row : predefined_table().subspan(1)) {
    SCOPED_TRACE(row.name);
    expect_bounds(row.id, expand({.predefined = row.id}));
  }
}

TEST(Bounds, OfRandomTypesAreTheTypemaps) {
  std::set<Combiner> kinds;
  check_property(5000, [&](Random& random) {
    const Sample sample = random_sample(random);
    SCOPED_TRACE(sample);
    kinds.insert(sample.description.kind);
    expect_bounds(sample.type, expand(sample.description));
    EXPECT_EQ(sample.type.span(sample.count),
              (ByteRange{sample.typemap.true_lb, sample.typemap.true_ub}));
  });
  EXPECT_EQ(kinds.size(), 13);
}

TEST(Bounds, ElementCountsAreTheTypemaps) {
  check_property(1000, [](Random& random) {
    const Description description = random_description(random, {.long_repeats = true});
    std::map<Predefined, Count> totals;
    for (const Entry& entry : expand(description).entries) {
      ++totals[entry.type];
    }
    std::vector<ElementCount> expected;
    expected.reserve(totals.size());
    for (const auto& [type, count] : totals) {
      expected.push_back({type, count});
    }
    EXPECT_EQ(to_type(description).element_counts(), expected) << description;
  });
}

TEST(Builder, GivesTheBoundsOfAllCopiesInAnyOrder) {
  check_property(1000, [](Random& random) {
    struct Call {
      Type type;
      Count count;
      Count displacement;
      std::optional<Count> stride;
    };
    std::vector<Call> calls;
    Description copies{.kind = Combiner::structure};
    for (Count left = random.between(0, 5); left > 0; --left) {
      const Description part =
          random.percent(15)
              ? Description{.predefined = random.pick({Predefined::lb, Predefined::ub})}
              : random_description(random, {.max_depth = 2, .max_entries = 30});
      Call call{to_type(part), random.between(0, 3), random.between(-50, 50), {}};
      if (random.percent(50)) {
        call.stride = random.between(-20, 20);
      }
      for (Count copy = 0; copy < call.count; ++copy) {
        copies.parts.push_back(part);
        copies.blocklengths.push_back(1);
        copies.displacements.push_back(call.displacement +
                                       copy * call.stride.value_or(expand(part).extent));
      }
      calls.push_back(call);
    }
    SCOPED_TRACE(copies);
    for (int round = 0; round < 3; ++round) {
      TypeBuilder builder;
      for (const Call& call : calls) {
        builder.add(call.type, call.count, call.displacement, call.stride);
      }
      expect_bounds(builder.build(), expand(copies));
      if (round == 0) {
        EXPECT_EQ(sample_of(builder.build()).typemap.entries, expand(copies).entries);
      }
      random.shuffle(calls);
    }
  });
}

TEST(Property, ReportsItsSmallestFailure) {
  if (!runs_all_cases()) {
    GTEST_SKIP() << "RC_PARAMS leaves too few cases";
  }
  const auto below_40 = [](Random& random) { EXPECT_LT(random.scale(), 40); };
  EXPECT_NONFATAL_FAILURE(check_property(10, below_40), "actual: 40 vs 40");
}

TEST(Generator, KeepsToItsOptions) {
  if (!runs_all_cases()) {
    GTEST_SKIP() << "RC_PARAMS leaves too few cases";
  }
  int with_many_entries = 0;
  check_property(300, [&](Random& random) {
    const Sample sample = random_sample(
        random, {.non_overlapping = true, .long_repeats = true, .elements = {Predefined::short_}});
    EXPECT_FALSE(overlaps(sample.typemap)) << sample;
    EXPECT_EQ(sample.typemap.size, 2 * std::ssize(sample.typemap.entries));
    with_many_entries += sample.typemap.entries.size() > 100 ? 1 : 0;
  });
  EXPECT_GT(with_many_entries, 75);
}

}  // namespace
}  // namespace weft::test
