#include <gtest/gtest.h>

#include <map>

#include "support/errors.hpp"
#include "weft/contents.hpp"
#include "weft/op.hpp"

namespace weft::test {
namespace {

using enum Predefined;

TEST(Tables, AreInTheOrderOfTheirEnums) {
  int index = 0;
  for (const PrimitiveInfo& row : primitive_table()) {
    EXPECT_EQ(static_cast<int>(row.id), index++) << row.name;
  }
  index = 0;
  for (const PredefinedInfo& row : predefined_table()) {
    EXPECT_EQ(static_cast<int>(row.id), index++) << row.name;
    EXPECT_EQ(find_predefined(row.name), row.id);
  }
  EXPECT_EQ(find_predefined("mpi_"), std::nullopt);
}

TEST(Tables, GiveTheStandardsExternal32Sizes) {
  const std::map<Predefined, Count> unlike_native{
      {wchar, 2}, {long_, 4}, {unsigned_long, 4}, {long_int, 8}};
  for (const PredefinedInfo& row : predefined_table()) {
    const auto found = unlike_native.find(row.id);
    EXPECT_EQ(row.external32_size, found != unlike_native.end() ? found->second : row.size)
        << row.name;
  }
}

TEST(Tables, NameThePrimitiveOfTheRightClass) {
  for (const PredefinedInfo& row : predefined_table()) {
    if (row.kind == TypeClass::c_integer) {
      EXPECT_EQ(info(*row.primitive).kind, row.name.starts_with('u')
                                               ? PrimitiveClass::unsigned_integer
                                               : PrimitiveClass::signed_integer)
          << row.name;
    } else if (row.kind == TypeClass::floating_point) {
      EXPECT_EQ(info(*row.primitive).kind, PrimitiveClass::real) << row.name;
    } else if (row.kind == TypeClass::complex) {
      EXPECT_EQ(info(*row.primitive).kind, PrimitiveClass::complex) << row.name;
    }
  }
}

std::string ops_on(Predefined type) {
  std::string names;
  for (int op = 0; op <= static_cast<int>(Op::maxloc); ++op) {
    if (allows(type, static_cast<Op>(op))) {
      names += std::string(name(static_cast<Op>(op))) + " ";
    }
  }
  return names;
}

TEST(Ops, AreAllowedOnTheStandardsGroups) {
  const std::map<std::string, std::vector<Predefined>> groups{
      {"max min sum prod land lor lxor band bor bxor ",
       {int_, signed_char, unsigned_long, uint8_t}},
      {"max min sum prod band bor bxor ", {integer, integer16, aint, offset, count}},
      {"max min sum prod ", {float_, long_double, real, real2}},
      {"sum prod ", {complex, c_double_complex, cxx_float_complex, complex32}},
      {"land lor lxor ", {logical, logical8, c_bool, cxx_bool}},
      {"band bor bxor ", {byte}},
      {"minloc maxloc ", {two_int, short_int, two_real}},
      {"", {char_, wchar, character, packed, two_complex, lb, datatype_null}},
  };
  for (const auto& [names, types] : groups) {
    for (const Predefined type : types) {
      EXPECT_EQ(ops_on(type), names) << info(type).name;
    }
  }
  EXPECT_TRUE(allows(char_, Op::replace));
  EXPECT_TRUE(allows(two_complex, Op::no_op));
}

TEST(Ops, AreFoundByName) {
  EXPECT_EQ(find_op("MPI_SUM"), Op::sum);
  EXPECT_EQ(find_op("No_Op"), Op::no_op);
  EXPECT_EQ(find_op("add"), std::nullopt);
  EXPECT_REFUSED(name(static_cast<Op>(99)), invalid_argument, "99");
}

TEST(Lookup, MatchesSizes) {
  EXPECT_EQ(match_size(TypeClass::fortran_integer, 4), integer4);
  EXPECT_EQ(match_size(TypeClass::floating_point, 16), real16);
  EXPECT_EQ(match_size(TypeClass::complex, 16), complex16);
  EXPECT_EQ(match_size(TypeClass::logical, 1), logical1);
  EXPECT_REFUSED(match_size(TypeClass::floating_point, 3), invalid_argument, "size is 3",
                 "2, 4, 8");
  EXPECT_REFUSED(match_size(TypeClass::pair, 8), invalid_argument, "kind is");
}

TEST(Lookup, FindsPairs) {
  EXPECT_EQ(value_index(double_, int_), double_int);
  EXPECT_EQ(value_index(real, real), two_real);
  EXPECT_EQ(value_index(int_, double_), std::nullopt);
  EXPECT_EQ(value_index(datatype_null, datatype_null), std::nullopt);
}

TEST(Lookup, SelectsFortranKinds) {
  EXPECT_EQ(fortran_integer(2), integer1);
  EXPECT_EQ(fortran_integer(3), integer2);
  EXPECT_EQ(fortran_integer(9), integer4);
  EXPECT_EQ(fortran_integer(10), integer8);
  EXPECT_EQ(fortran_integer(38), integer16);
  EXPECT_EQ(fortran_real(6, 37), real4);
  EXPECT_EQ(fortran_real(7), real8);
  EXPECT_EQ(fortran_real({}, 38), real8);
  EXPECT_EQ(fortran_real(15, 308), real16);
  EXPECT_EQ(fortran_complex(15, 307), complex16);
  EXPECT_REFUSED(fortran_integer(39), invalid_argument, "range is 39");
  EXPECT_REFUSED(fortran_real(34), invalid_argument, "precision is 34");
  EXPECT_REFUSED(fortran_complex({}, 5000), invalid_argument, "range is 5000");
  EXPECT_REFUSED(fortran_real({}, {}), invalid_argument, "both");
}

}  // namespace
}  // namespace weft::test
