// Taking a type apart: its contents, its name and its serialised form.

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "support/errors.hpp"
#include "support/generator.hpp"
#include "support/hex.hpp"
#include "support/property.hpp"
#include "weft/notation.hpp"
#include "weft/serialize.hpp"

namespace weft::test {
namespace {

using Numbers = std::vector<Count>;

TEST(Contents, GiveBackTheArguments) {
  check_property(2000, [](Random& random) {
    const Description description = random_description(random);
    const Type type = to_type(description);
    EXPECT_EQ(to_notation(describe(type)), to_notation(description));
    if (description.kind != Combiner::named) {
      const Contents made = contents(type);
      EXPECT_EQ(envelope(type), (Envelope{description.kind, std::ssize(made.integers),
                                          std::ssize(made.addresses), std::ssize(made.types)}));
    }
  });
}

TEST(Contents, AreWhereMpiPutsThem) {
  const Contents array =
      contents(parse("darray(6, 4, [7, 8], [cyclic, block], [2, default], [2, 3], fortran, int)"));
  EXPECT_EQ(array.integers, (Numbers{6, 4, 2, 7, 8, 1, 0, 2, -1, 2, 3, 1}));
  const Contents blocks = contents(parse("hindexed_block(3, [8, -4], int)"));
  EXPECT_EQ(blocks.integers, (Numbers{2, 3}));
  EXPECT_EQ(blocks.addresses, (Numbers{8, -4}));
  EXPECT_EQ(envelope(Predefined::double_int), Envelope{});
  EXPECT_REFUSED(contents(Predefined::double_int), invalid_argument, "double_int");
}

TEST(Names, ChangeNothingElse) {
  EXPECT_EQ(name(Type(Predefined::two_int)), "MPI_2INT");
  EXPECT_EQ(name(dup(with_name(Predefined::int_, "id"))), "");
  check_property(500, [](Random& random) {
    const Type type = to_type(random_description(random));
    const Type named = with_name(with_name(type, "first"), "halo face");
    EXPECT_EQ(name(named), "halo face");
    EXPECT_NE(name(type), "halo face");
    EXPECT_EQ(named, type);
    EXPECT_EQ(named.extent(), type.extent());
    EXPECT_EQ(named.element_counts(), type.element_counts());
    EXPECT_EQ(name(deserialize(serialize(named))), "halo face");
  });
}

std::string golden(const std::string& file_name) {
  std::ifstream file(GOLDEN_DIR "/" + file_name, std::ios::binary);
  EXPECT_TRUE(file) << file_name;
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

Type load(std::string_view records) {
  return deserialize(from_hex("7765667401" + std::string(records)));
}

TEST(Serialisation, RoundTrips) {
  check_property(2000, [](Random& random) {
    const Description description = random_description(random);
    EXPECT_EQ(to_string(deserialize(serialize(to_type(description)))), to_notation(description));
  });
}

TEST(Serialisation, KeepsVersion1) {
  for (const std::string stem : {"constructors", "predefined", "extremes"}) {
    const Type type = parse(golden(stem + ".txt"));
    const std::string stored = golden(stem + ".weft");
    const auto bytes = std::as_bytes(std::span(stored));
    EXPECT_EQ(to_string(deserialize(bytes)), to_string(type));
    EXPECT_TRUE(std::ranges::equal(serialize(type), bytes)) << stem;
  }
}

TEST(Serialisation, IsAsDocumented) {
  EXPECT_EQ(serialize(with_name(parse("vector(100, 1, -2, double)"), "x")),
            from_hex("776566740102"
                     "0020"
                     "13c8010203000178"));
}

TEST(Serialisation, RefusesWhatIsNoType) {
  EXPECT_REFUSED(deserialize({}), corrupt_data, "does not start with");
  EXPECT_REFUSED(deserialize(from_hex("776566740201000e")), corrupt_data, "version is 2");
  EXPECT_REFUSED(load("00"), corrupt_data, "no records");
  EXPECT_REFUSED(load("01000e00"), corrupt_data, "1 bytes follow");
  EXPECT_REFUSED(load("010000"), corrupt_data, "null type");
  EXPECT_REFUSED(load("01007f"), corrupt_data, "predefined type is 127");
  EXPECT_REFUSED(load("010d"), corrupt_data, "number 13");
  EXPECT_REFUSED(load("02000e0101"), corrupt_data, "reference to a record is 1");
  EXPECT_REFUSED(load("02000e020100"), corrupt_data, "count is -1");
  EXPECT_REFUSED(load("02000e0702ffffffffffff7f"), corrupt_data, "bytes are left");
  EXPECT_REFUSED(load("ffffffffffffffffff02"), corrupt_data, "more than 64 bits");
}

TEST(Serialisation, SurvivesDamage) {
  check_property(300, [](Random& random) {
    std::vector<std::byte> bytes = serialize(to_type(random_description(random)));
    const auto cut = random.between(0, std::ssize(bytes) - 1);
    EXPECT_REFUSED(deserialize(std::span(bytes).first(cut)), corrupt_data, "serialised");
    random.fill(std::span(bytes).subspan(cut, 1));
    try {
      const Type other = deserialize(bytes);
      EXPECT_EQ(parse(to_string(other)), other);
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::corrupt_data);
    }
  });
}

}  // namespace
}  // namespace weft::test
