#include <gtest/gtest.h>

#include <limits>

#include "support/errors.hpp"
#include "support/generator.hpp"
#include "weft/native.hpp"
#include "weft/notation.hpp"

namespace weft::test {
namespace {

const Type int_type = Predefined::int_;
const Type char_type = Predefined::char_;
// Built before main and freed after it.
const Type static_column = vector(4, 1, 3, Predefined::double_);

constexpr Count most = std::numeric_limits<Count>::max();
constexpr Count least = std::numeric_limits<Count>::min();
constexpr Count huge = Count{1} << 62U;

Type darray_1d(Count size, Count rank, Count gsize, Distribution way, Darg darg, Count psize) {
  return darray(size, rank, {gsize}, {way}, {darg}, {psize}, Order::c, char_type);
}

std::vector<Count> displacements_of(const Type& type) {
  std::vector<Count> displacements;
  for (const Entry& entry : sample_of(type).typemap.entries) {
    displacements.push_back(entry.displacement);
  }
  return displacements;
}

TEST(Type, NeedsNoInitialisation) { EXPECT_EQ(static_column.extent(), 80); }

TEST(Type, NullCanBeNamedButNotUsed) {
  const Type null = Predefined::datatype_null;
  EXPECT_TRUE(null.is_null());
  EXPECT_EQ(null, Type());
  EXPECT_NE(null, static_column);
  EXPECT_EQ(null.predefined(), Predefined::datatype_null);
  EXPECT_REFUSED(null.size(), unusable_type, "datatype_null");
  EXPECT_REFUSED(dup(null), unusable_type, "dup: type is datatype_null");
  EXPECT_REFUSED(structure({1, 0}, {0, 4}, {int_type, null}), unusable_type, "types[1]");
  EXPECT_REFUSED(Type(static_cast<Predefined>(200)), invalid_argument, "200");
}

TEST(Type, EqualityIsByConstructorsAndArguments) {
  EXPECT_EQ(vector(2, 1, 3, int_type), vector(2, 1, 3, int_type));
  EXPECT_NE(vector(2, 1, 3, int_type), hvector(2, 1, 12, int_type));
  EXPECT_NE(vector(1, 1, 3, int_type), vector(1, 1, 4, int_type));
  EXPECT_NE(dup(dup(int_type)), dup(dup(char_type)));
  EXPECT_NE(dup(dup(int_type)), dup(int_type));
  EXPECT_NE(indexed_block(1, {0, 2}, int_type), indexed_block(1, {0, 3}, int_type));
  EXPECT_NE(structure({1, 1}, {0, 8}, {int_type, int_type}),
            structure({1, 1}, {0, 8}, {int_type, char_type}));
}

TEST(Constructors, RefuseNegativeCounts) {
  EXPECT_REFUSED(contiguous(-1, int_type), invalid_argument, "count is -1");
  EXPECT_REFUSED(vector(-2, 1, 1, int_type), invalid_argument, "vector: count is -2");
  EXPECT_REFUSED(hvector(2, -3, 1, int_type), invalid_argument, "hvector: blocklength is -3");
  EXPECT_REFUSED(indexed({1, -4}, {0, 1}, int_type), invalid_argument, "blocklengths[1] is -4");
  EXPECT_REFUSED(hindexed_block(-5, {0}, int_type), invalid_argument, "blocklength is -5");
  EXPECT_REFUSED(structure({-6}, {0}, {int_type}), invalid_argument, "blocklengths[0] is -6");
  EXPECT_REFUSED(strided({2, -7}, {1, 1}, int_type), invalid_argument, "extents[1] is -7");
  EXPECT_REFUSED(TypeBuilder().add(int_type, -8), invalid_argument, "count is -8");
  EXPECT_REFUSED(int_type.span(-9), invalid_argument, "count is -9");
}

TEST(Constructors, RefuseListsOfUnequalLength) {
  EXPECT_REFUSED(hindexed({1, 1}, {0}, int_type), invalid_argument, "blocklengths has length 2",
                 "displacements has length 1");
  EXPECT_REFUSED(structure({1}, {0}, {}), invalid_argument, "types has length 0");
  EXPECT_REFUSED(subarray({4, 4}, {1, 1}, {0}, int_type), invalid_argument, "starts has length 1");
  EXPECT_REFUSED(darray(1, 0, {4}, {Distribution::block}, {}, {1}, Order::c, int_type),
                 invalid_argument, "dargs has length 0");
  EXPECT_REFUSED(strided({2}, {}, int_type), invalid_argument, "byte_strides has length 0");
}

TEST(Constructors, RefuseImpossibleArrays) {
  using enum Distribution;
  EXPECT_REFUSED(subarray({4, 5}, {1, 3}, {0, 3}, int_type), invalid_argument, "starts[1] is 3",
                 "subsizes[1] is 3", "sizes[1] is 5");
  EXPECT_REFUSED(subarray({4}, {most}, {most}, int_type), invalid_argument, "outside the array");
  EXPECT_REFUSED(subarray({4}, {1}, {-1}, int_type), invalid_argument, "starts[0] is -1");
  EXPECT_REFUSED(subarray({}, {}, {}, int_type), invalid_argument, "sizes is []");
  EXPECT_REFUSED(subarray({1}, {1}, {0}, static_cast<Order>(7), int_type), invalid_argument,
                 "order is 7");
  EXPECT_REFUSED(darray_1d(0, 0, 8, block, {}, 1), invalid_argument, "size is 0");
  EXPECT_REFUSED(darray_1d(2, 2, 8, block, {}, 2), invalid_argument, "rank is 2");
  EXPECT_REFUSED(darray_1d(4, 0, 8, block, {}, 3), invalid_argument, "size is 4", "psizes [3]");
  EXPECT_REFUSED(darray_1d(2, 0, 9, block, 4, 2), invalid_argument, "dargs[0] is 4", "9");
  EXPECT_REFUSED(darray_1d(2, 0, 9, cyclic, 0, 2), invalid_argument, "dargs[0] is 0");
  EXPECT_REFUSED(darray_1d(2, 0, 9, none, {}, 2), invalid_argument, "psizes[0] is 2", "none");
}

TEST(Constructors, RefuseOverflow) {
  const std::string big = std::to_string(huge);
  EXPECT_REFUSED(contiguous(huge, int_type), overflow, "count " + big);
  EXPECT_REFUSED(vector(huge, 1, 0, int_type), overflow, "count " + big, "size");
  EXPECT_REFUSED(vector(2, 1, huge, int_type), overflow, "stride " + big);
  EXPECT_REFUSED(indexed({1, 2}, {0, huge}, int_type), overflow, "displacements [0, " + big);
  EXPECT_REFUSED(hindexed_block(1, {-huge, huge}, char_type), overflow, "extent");
  EXPECT_REFUSED(structure({1}, {most - 3}, {int_type}), overflow, "struct");
  EXPECT_REFUSED(structure({1, 1}, {0, most - 1}, {int_type, char_type}), overflow, "extent");
  EXPECT_REFUSED(resized(int_type, most, 1), overflow, "extent 1");
  EXPECT_REFUSED(hindexed_block(1, {-huge, huge}, resized(char_type, 0, -huge)), overflow, "true");
  EXPECT_REFUSED(subarray({huge, 2}, {1, 1}, {0, 0}, char_type), overflow, "sizes [" + big);
  EXPECT_REFUSED(TypeBuilder().add(int_type, 3, 0, huge), overflow, "stride " + big);
  EXPECT_REFUSED(int_type.span(huge), overflow, "count is " + big);
  const std::vector<std::uint64_t> unsigned_list{1, std::uint64_t{1} << 63U};
  EXPECT_REFUSED(indexed_block(1, unsigned_list, char_type), overflow, "displacements[1]");
}

TEST(Constructors, TakeAllThatFits) {
  EXPECT_EQ(contiguous(most, char_type).extent(), most);
  EXPECT_EQ(hindexed_block(1, {least}, char_type).true_lb(), least);
  EXPECT_EQ(vector(1, 1, most, int_type).extent(), 4);
  EXPECT_EQ(vector(most, 0, most, int_type).extent(), 0);
  EXPECT_EQ(indexed({0, 1}, {most, 2}, int_type).lb(), 8);
  EXPECT_EQ(vector(most, most, 0, contiguous(0, int_type)).size(), 0);
  EXPECT_EQ(darray_1d(3, 0, 10, Distribution::cyclic, most, 3).size(), 10);
  EXPECT_EQ(darray_1d(3, 2, 10, Distribution::block, most, 3).size(), 0);
  EXPECT_EQ(darray_1d(2, 1, most, Distribution::cyclic, 2, 2).size(), most / 2);
}

TEST(Constructors, TakeListsOfEveryIntegerType) {
  for (const Count edge :
       {Count{7}, (Count{1} << 31U) - 1, Count{1} << 31U, (Count{1} << 32U) - 1}) {
    for (std::size_t length = 1; length < 70; ++length) {
      std::vector<Count> list(length, 5);
      list[length * 2 / 3] = edge;
      const Type type = hindexed_block(1, list, char_type);
      EXPECT_EQ(contents(type).addresses, list);
      EXPECT_EQ(type.true_ub(), edge + 1);
      EXPECT_EQ(type,
                hindexed_block(1, std::vector<unsigned>(list.begin(), list.end()), char_type));
      EXPECT_EQ(type,
                hindexed_block(1, std::vector<std::size_t>(list.begin(), list.end()), char_type));
      list[length * 2 / 3] = -edge - 1;
      EXPECT_EQ(hindexed_block(1, list, char_type).true_lb(), -edge - 1);
    }
  }
  EXPECT_EQ(indexed_block(1, std::vector<int>{-3, 9}, int_type),
            indexed_block(1, {-3, 9}, int_type));
}

TEST(Constructors, TakeVeryManyDimensions) {
  const std::vector<Count> ones(200'000, 1);
  const std::vector<Count> zeros(ones.size(), 0);
  EXPECT_EQ(subarray(ones, ones, zeros, int_type).size(), 4);
  EXPECT_EQ(strided(ones, ones, int_type).size(), 4);
  // Every dimension has a whole block and a tail.
  const std::vector<Count> fives(20, 5);
  EXPECT_EQ(darray(1 << 20, 0, fives, std::vector(20, Distribution::cyclic),
                   std::vector<Darg>(20, 2), std::vector<Count>(20, 2), Order::c, char_type)
                .size(),
            3'486'784'401);  // 3 to the 20th
}

TEST(Constructors, StopAtTheDepthLimit) {
  Type type = int_type;
  for (int level = 0; level < max_depth; ++level) {
    type = level % 2 == 0 ? structure({1}, {1}, {type}) : subarray({1}, {1}, {0}, type);
  }
  EXPECT_EQ(type.true_lb(), max_depth / 2);
  EXPECT_REFUSED(dup(type), limit_exceeded, "depth limit of 2000");
}

TEST(Strided, VariesTheLastDimensionFastest) {
  EXPECT_EQ(displacements_of(strided({2, 1, 3}, {4, 999, -16}, int_type)),
            (std::vector<Count>{0, -16, -32, 4, -12, -28}));
  EXPECT_EQ(strided({2, 0}, {4, 4}, int_type).size(), 0);
  EXPECT_EQ(strided({}, {}, int_type), int_type);
}

enum class Colour : std::uint16_t { red };

TEST(Native, OfGivesTheMatchingType) {
  EXPECT_EQ(to_string(of<const double>()), "double");
  EXPECT_EQ(to_string(of<bool>()), "cxx_bool");
  EXPECT_EQ(to_string(of<std::byte>()), "byte");
  EXPECT_EQ(to_string(of<Colour>()), "unsigned_short");
  EXPECT_EQ(to_string(of<std::complex<float>>()), "cxx_float_complex");
  EXPECT_EQ(to_string(of<const int[2][3]>()), "contiguous(2, contiguous(3, int))");
  EXPECT_EQ(to_string(of<std::array<long double, 4>>()), "contiguous(4, long_double)");
}

struct Particle {
  double position[3];
  double velocity[3];
  int id;
  char kind;
};

struct Labelled {
  std::string label;
};

struct LabelledParticle : Labelled, Particle {
  explicit LabelledParticle(int /*no_default*/);
  const Colour colour;
  float history[10'000'000];
};

TEST(Native, FieldsHaveTheirOffsetsAndTheStructsExtent) {
  const Type wire = fields<Particle>(&Particle::id, &Particle::position);
  EXPECT_EQ(displacements_of(wire), (std::vector<Count>{48, 0, 8, 16}));
  EXPECT_EQ(wire.lb(), 0);
  EXPECT_EQ(wire.extent(), sizeof(Particle));

  const Type inherited = fields<LabelledParticle>(&LabelledParticle::kind);
  EXPECT_EQ(inherited.true_lb(), sizeof(Labelled) + offsetof(Particle, kind));
  EXPECT_EQ(inherited.extent(), sizeof(LabelledParticle));
  EXPECT_EQ(fields<LabelledParticle>(&LabelledParticle::colour).size(), 2);
}

}  // namespace
}  // namespace weft::test
