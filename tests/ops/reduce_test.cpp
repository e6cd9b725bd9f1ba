#include "weft/reduce.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "scene.hpp"
#include "support/errors.hpp"
#include "support/property.hpp"
#include "weft/pack.hpp"
#include "weft/signature.hpp"

namespace weft::test {
namespace {

using enum Predefined;

// Several of the enum's names are also those of C's types.
const Type byte_type(Predefined::uint8_t);

TEST(Reduce, WrapsAndComparesUnsignedValuesAsUnsigned) {
  const std::vector<std::uint8_t> in(131, 200);
  std::vector<std::uint8_t> inout(131, 100);
  EXPECT_EQ(reduce(byte_type, 131, in, inout, Op::sum), 131);
  EXPECT_EQ(inout, std::vector<std::uint8_t>(131, 44));
  inout.assign(131, 7);
  reduce(byte_type, 131, in, inout, Op::max);
  EXPECT_EQ(inout, in);

  const std::vector<unsigned long> large(131, (1UL << 63U) + 5);
  std::vector<unsigned long> small(131, 7);
  reduce(unsigned_long, 131, large, small, Op::min);
  EXPECT_EQ(small, std::vector<unsigned long>(131, 7));
}

TEST(Reduce, OrderingKeepsTheTargetWhenEitherIsANaN) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  for (const Op op : {Op::min, Op::max}) {
    std::vector<double> numbers(131, 1);
    std::vector<double> nans(131, nan);
    reduce(double_, 131, nans, numbers, op);
    reduce(double_, 131, numbers, nans, op);
    EXPECT_EQ(numbers, std::vector<double>(131, 1));
    EXPECT_TRUE(std::ranges::all_of(nans, [](double value) { return std::isnan(value); }));
  }
}

TEST(Reduce, EveryOpOnEveryTypeThatAllowsIt) {
  Random random(1);
  for (const Op op : computing_ops()) {
    for (const Predefined type : types_allowing(op)) {
      for (const Count items : {Count{1}, random.between(2, 70), random.between(1030, 1300)}) {
        const Sample sample = sample_of(type, items);
        const Stream in = random_values(random, sample.typemap);
        const Stream inout = random_values(random, sample.typemap);
        const Memory source(random, sample.typemap, in);
        const Memory target(random, sample.typemap, inout);
        reduce(type, items, source.buffer(), target.buffer(), op);
        ASSERT_TRUE(target.holds(reference_reduce(sample.typemap, op, in, inout)))
            << name(op) << " on " << sample;
      }
    }
  }
}

TEST(Reduce, RefusesWhatMpiForbidsAndChangesNothing) {
  const std::vector<char> in(64, 1);
  std::vector<char> inout(64, 2);
  for (const Op op : computing_ops()) {
    for (const PredefinedInfo& about : predefined_table()) {
      if (about.available && about.size > 0 && !allows(about.id, op)) {
        EXPECT_REFUSED(reduce(about.id, 1, in, inout, op), unsupported_op, name(op), about.name);
      }
    }
  }
  const Type mixed = structure({1, 1}, {0, 8}, {int_, double_});
  EXPECT_REFUSED(unpack(mixed, 1, in, inout, Op::band), unsupported_op, "band", "double");
  EXPECT_REFUSED(unpack(mixed, 1, in, inout, Op::minloc), unsupported_op, "minloc", "int");
  EXPECT_REFUSED(reduce(two_int, 1, in, int_, 2, inout, Op::sum), unsupported_op, "2int");
  EXPECT_REFUSED(reduce(int_, 1, in, inout, static_cast<Op>(99)), invalid_argument, "99");
  EXPECT_REFUSED(reduce(int_, 1, in, inout, UserOp{nullptr}), invalid_argument, "null");
  EXPECT_REFUSED(reduce(int_, 1, in, inout, Op::sum, 0), invalid_argument, "threads", "0");
  EXPECT_REFUSED(reduce(int_, 17, in, inout, Op::sum), buffer_too_small, "source");
  EXPECT_REFUSED(unpack(mixed, 2, in, inout, Op::sum, {.range = ByteRange{0, 18}}),
                 invalid_argument, "0:18", "16:24", "UnpackCursor");
  EXPECT_EQ(inout, std::vector<char>(64, 2));
}

// Bitwise ops take any byte range. The others take whole values.
std::vector<Count> allowed_cuts(const Typemap& typemap, Op op) {
  const bool bitwise = op == Op::band || op == Op::bor || op == Op::bxor;
  const bool pairs = op == Op::minloc || op == Op::maxloc;
  std::vector<Count> cuts{0};
  Count at = 0;
  for (std::size_t index = 0; index < typemap.entries.size(); ++index) {
    for (Count left = typemap.entries[index].size; left > 0; --left) {
      ++at;
      if (bitwise || (left == 1 && (!pairs || index % 2 == 1))) {
        cuts.push_back(at);
      }
    }
  }
  return cuts;
}

TEST(Reduce, DerivedTypesAgreeWithTheOracle) {
  check_property(400, [](Random& random) {
    const Op op = random.pick(computing_ops());
    const Sample sample = random_target(random, types_allowing(op));
    SCOPED_TRACE(testing::Message() << name(op) << " on " << sample);
    EXPECT_TRUE(allows(sample.type, op));
    const Stream in = random_values(random, sample.typemap);
    const Stream inout = random_values(random, sample.typemap);
    const Stream expected = reference_reduce(sample.typemap, op, in, inout);

    const Memory source(random, sample.typemap, in);
    const Memory typed(random, sample.typemap, inout);
    reduce(sample.type, sample.count, source.buffer(), typed.buffer(), Op::no_op);
    EXPECT_EQ(reduce(sample.type, sample.count, source.buffer(), typed.buffer(), op),
              std::ssize(in));
    EXPECT_TRUE(typed.holds(expected));
    EXPECT_TRUE(source.holds(in));

    const Memory whole(random, sample.typemap, inout);
    unpack(sample.type, sample.count, Packed(random, in).buffer(), whole.buffer(), op);
    EXPECT_TRUE(whole.holds(expected));

    const Memory pieces(random, sample.typemap, inout);
    for (const ByteRange range : random_ranges(random, allowed_cuts(sample.typemap, op))) {
      const Packed piece(random, std::span(in).subspan(range.first, range.size()));
      unpack(sample.type, sample.count, piece.buffer(), pieces.buffer(), op, {.range = range});
    }
    EXPECT_TRUE(pieces.holds(expected));
  });
}

// Subtracts byte by byte, so that the order of the operands shows, and adds the type's number.
void subtract_bytes(const void* in, void* inout, Count values, Predefined type, void* context) {
  const Sample one = sample_of(type);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(in) % one.typemap.alignment, 0U);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(inout) % one.typemap.alignment, 0U);
  for (Count value = 0; value < values; ++value) {
    for (const Entry& entry : one.typemap.entries) {
      const Count first = value * one.typemap.extent + entry.displacement;
      for (Count at = first; at < first + entry.size; ++at) {
        auto& result = static_cast<unsigned char*>(inout)[at];
        result = static_cast<unsigned char>(static_cast<const unsigned char*>(in)[at] - result +
                                            static_cast<int>(entry.type));
      }
      ++*static_cast<Count*>(context);
    }
  }
}

TEST(Reduce, AUserFunctionGetsEachValueOnceInAlignedArrays) {
  check_property(150, [](Random& random) {
    const Sample sample = random_target(random);
    SCOPED_TRACE(testing::Message() << sample);
    const Stream in = random_values(random, sample.typemap);
    Stream expected = random_values(random, sample.typemap);
    const Memory target(random, sample.typemap, expected);
    std::size_t at = 0;
    for (const Entry& entry : sample.typemap.entries) {
      for (Count left = entry.size; left > 0; --left, ++at) {
        expected[at] =
            static_cast<std::byte>(static_cast<int>(in[at]) - static_cast<int>(expected[at]) +
                                   static_cast<int>(entry.type));
      }
    }
    Count elements = 0;
    unpack(sample.type, sample.count, Packed(random, in).buffer(), target.buffer(),
           UserOp{subtract_bytes, &elements});
    EXPECT_TRUE(target.holds(expected));
    EXPECT_EQ(elements, std::ssize(sample.typemap.entries));
  });
}

}  // namespace
}  // namespace weft::test
