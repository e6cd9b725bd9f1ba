#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "support/errors.hpp"
#include "support/generator.hpp"
#include "support/property.hpp"
#include "weft/explain.hpp"
#include "weft/notation.hpp"
#include "weft/properties.hpp"
#include "weft/segments.hpp"

namespace weft::test {
namespace {

bool contains(const std::string& text, std::string_view phrase) {
  return text.find(phrase) != std::string::npos;
}

/// The packed positions at which segments start, and then the size.
std::vector<Count> segment_starts(const std::vector<Count>& addresses) {
  std::vector<Count> starts;
  for (Count i = 0; i < std::ssize(addresses); ++i) {
    if (i == 0 || addresses[i] != addresses[i - 1] + 1) {
      starts.push_back(i);
    }
  }
  starts.push_back(std::ssize(addresses));
  return starts;
}

Type shared_levels(int levels) {
  Type type = parse("struct([1,1],[0,3],[char,short])");
  for (int level = 0; level < levels; ++level) {
    const Count end = type.true_extent();
    type = structure({1, 1, 1}, {0, end + 1, end + level % 3 + 2}, {type, Predefined::char_, type});
  }
  return type;
}

TEST(Properties, AgreeWithTheTypemap) {
  check_property(3000, [](Random& random) {
    const Sample sample = random_sample(random, {.non_overlapping = random.percent(50)});
    SCOPED_TRACE(sample);
    const std::vector<Count> addresses = byte_displacements(sample.typemap);
    const bool one_run = segment_starts(addresses).size() <= 2;
    EXPECT_EQ(is_monotonic(sample.type, sample.count),
              std::ranges::adjacent_find(addresses, std::greater_equal{}) == addresses.end());
    EXPECT_EQ(is_contiguous(sample.type, sample.count), one_run);
    if (sample.count == 1) {
      EXPECT_EQ(is_gap_free(sample.type), one_run && sample.typemap.size == sample.typemap.extent);
    }
    const bool overlapping = overlaps(sample.typemap);
    EXPECT_EQ(overlaps_exactly(sample.type, sample.count), overlapping);
    EXPECT_NE(overlap(sample.type, sample.count), overlapping ? Overlap::no : Overlap::yes);
  });
}

TEST(Properties, LoopDepthIsThatOfTheNormalForm) {
  EXPECT_EQ(loop_depth(parse("vector(4,2,2,int)")), 0);
  EXPECT_EQ(loop_depth(parse("vector(4,2,3,int)")), 1);
  EXPECT_EQ(loop_depth(parse("subarray([9,9,9],[3,9,1],[0,0,0],c,int)")), 1);
  EXPECT_EQ(loop_depth(parse("subarray([9,9,9],[3,4,1],[0,0,0],c,int)")), 2);
}

TEST(Segments, AreTheMergedRunsFromAnyByteWithinAnyBudget) {
  check_property(1500, [](Random& random) {
    const Sample sample = random_sample(random, {.long_repeats = random.percent(30)});
    SCOPED_TRACE(sample);
    const std::vector<Count> addresses = byte_displacements(sample.typemap);
    const std::vector<Count> starts = segment_starts(addresses);
    ASSERT_EQ(segment_count(sample.type, sample.count), std::ssize(starts) - 1);
    for (Count i = 0; i < std::ssize(starts); ++i) {
      ASSERT_EQ(segment_position(sample.type, sample.count, i), starts[i]);
    }

    const Count origin = Count{1} << 32;
    std::vector<iovec> out(random.between(1, 9));
    const Count budget = random.pick<Count>({1, 2, 3, 7, 64, 1 << 20});
    for (Count at = random.between(0, sample.typemap.size); at < sample.typemap.size;) {
      const SegmentBatch batch = segments(sample.type, sample.count,
                                          reinterpret_cast<const void*>(origin), at, out, budget);
      const Count stop = std::min(at + budget, sample.typemap.size);
      const Count from = at;
      std::size_t listed = 0;
      for (; listed < out.size() && at < stop; ++listed) {
        const Count end = std::min(stop, *std::ranges::upper_bound(starts, at));
        ASSERT_EQ(reinterpret_cast<Count>(out[listed].iov_base), origin + addresses[at]);
        ASSERT_EQ(static_cast<Count>(out[listed].iov_len), end - at);
        at = end;
      }
      ASSERT_EQ(batch.segments, listed);
      ASSERT_EQ(batch.bytes, at - from);
    }
  });
}

TEST(Segments, SeekInAHugeTypeAndRefuseBadArguments) {
  const Type type = parse("vector(1000000000000,1,2,int)");
  EXPECT_EQ(segment_count(type, 2), 1'999'999'999'999);
  EXPECT_EQ(segment_position(type, 2, 1'000'000'000'000), 4'000'000'000'004);
  std::array<int, 4> memory{};
  std::array<iovec, 1> out{};
  EXPECT_REFUSED(segment_position(type, 1, -1), invalid_argument, "index", "-1");
  EXPECT_REFUSED(segments(type, 1, memory, 0, out), buffer_too_small, "memory", "16");
  EXPECT_REFUSED(segments(Predefined::int_, 4, memory, 17, out), invalid_argument, "position",
                 "17");
  EXPECT_REFUSED(segments(Predefined::int_, 4, memory, 0, out, -2), invalid_argument,
                 "byte_budget");
}

TEST(Explain, ShowsBoundsNormalFormKernelAndPicture) {
  const std::string text = explain(parse("struct([1,1,1,1],[0,8,16,20],[char,double,short,int])"));
  for (const char* phrase :
       {"15 bytes in 4 elements", "lb 0, ub 24, extent 24", "run table",
        "3 runs of 1 at +0, 10 at +8, 4 at +20", "#....... ######## ##..####"}) {
    EXPECT_TRUE(contains(text, phrase)) << phrase << " is not in\n" << text;
  }
  EXPECT_FALSE(contains(text, "warning")) << text;
}

TEST(Explain, PictureShowsEachByteAsTheTypemapHasIt) {
  check_property(500, [](Random& random) {
    const Sample sample = random_sample(random, {.max_span = 250});
    const Type tight = resized(contiguous(sample.count, sample.type), sample.typemap.true_lb,
                               sample.typemap.true_ub - sample.typemap.true_lb);
    std::string wanted(tight.extent(), '.');
    for (const Count address : byte_displacements(sample.typemap)) {
      char& cell = wanted[address - tight.lb()];
      cell = cell == '.' ? '#' : '!';
    }
    const std::string text = explain(tight);
    std::string drawn;
    if (const std::size_t start = text.find("\npicture"); start != std::string::npos) {
      const std::size_t first_row = text.find('\n', start + 1);
      drawn = text.substr(first_row, text.find("\nwarning") - first_row);
      std::erase_if(drawn, [](char c) { return c != '#' && c != '.' && c != '!'; });
    }
    EXPECT_EQ(drawn, wanted) << text;
  });
}

TEST(Explain, WarnsOfOverlapAndOfInterleavedItems) {
  const auto only_warning = [](const char* notation, Count count) {
    const std::vector<std::string> found = warnings(parse(notation), count);
    return found.size() == 1 ? found[0] : std::to_string(found.size()) + " warnings";
  };
  EXPECT_TRUE(contains(only_warning("vector(3,2,1,int)", 1), "Entries overlap"));
  EXPECT_TRUE(contains(only_warning("resized(vector(3,1,4,int),0,4)", 4), "resized(T, 0, 36)"));
  EXPECT_TRUE(contains(only_warning("resized(vector(3,1,4,int),0,4)", 5), "5 items overlap"));
  EXPECT_FALSE(contains(only_warning("resized(vector(3,1,4,int),0,4)", 5), "matrix"));
  EXPECT_TRUE(contains(only_warning("resized(double_int,0,8)", 2), "resized(T, 0, 16)"));
  EXPECT_EQ(only_warning("vector(3,1,4,int)", 9), "0 warnings");
}

TEST(Explain, SaysWhatItCountsOverAllItems) {
  const Type type = parse("resized(vector(3,1,4,int),0,4)");
  EXPECT_TRUE(contains(explain(type), "3 segments, loop depth 1\n"));
  EXPECT_TRUE(contains(explain(type, 4), "12 segments in all, loop depth 1 in one item\n"));
}

TEST(Explain, TakesSpaceForTheDescriptionNotTheData) {
  const std::string strided = explain(parse("vector(1000000000000,1,2,int)"), 3);
  EXPECT_TRUE(contains(strided, "repeat 1000000000000 times, stride 8")) << strided;
  const std::string shared = explain(shared_levels(40));
  EXPECT_TRUE(contains(shared, "no overlap")) << shared;
  EXPECT_LT(shared.size(), 10000U);
}

TEST(Explain, ReachesTheDepthLimit) {
  Type type = Predefined::int_;
  for (int depth = 1; depth <= max_depth; ++depth) {
    type = structure({1, 1}, {0, depth % 2 + 2}, {Predefined::char_, type});
  }
  EXPECT_EQ(segment_count(type, 1), max_depth + 1);
  EXPECT_TRUE(contains(explain(type, 2), "no overlap"));
}

}  // namespace
}  // namespace weft::test
