#include <gtest/gtest.h>

#include <limits>
#include <map>
#include <set>
#include <string_view>

#include "arithmetic.hpp"
#include "weft/constructors.hpp"
#include "weft/error.hpp"
#include "weft/offload.h"
#include "weft/offload.hpp"

namespace weft::portals::testing {
namespace {

using enum Predefined;

Verdict verdict(const Type& type, Count items, Op op, const Limits& limits = {}) {
  return decide(type, items, op, limits).verdict;
}

TEST(PortalsMapping, EveryPredefinedTypeOn64BitLinux) {
  std::map<std::string_view, std::set<std::string_view>> expected{
      {"PTL_INT8_T", {"signed_char", "int8_t", "integer1"}},
      {"PTL_INT16_T", {"short", "int16_t", "integer2"}},
      {"PTL_INT32_T", {"int", "int32_t", "integer", "integer4"}},
      {"PTL_INT64_T", {"long", "long_long", "int64_t", "integer8", "aint", "offset", "count"}},
      {"PTL_UINT8_T", {"unsigned_char", "uint8_t", "byte", "c_bool", "cxx_bool", "logical1"}},
      {"PTL_UINT16_T", {"unsigned_short", "uint16_t", "logical2"}},
      {"PTL_UINT32_T", {"unsigned", "uint32_t", "logical", "logical4"}},
      {"PTL_UINT64_T", {"unsigned_long", "unsigned_long_long", "uint64_t", "logical8"}},
      {"PTL_FLOAT", {"float", "real", "real4"}},
      {"PTL_DOUBLE", {"double", "double_precision", "real8"}},
      {"PTL_LONG_DOUBLE", {"long_double"}},
      {"PTL_FLOAT_COMPLEX", {"c_float_complex", "cxx_float_complex", "complex", "complex8"}},
      {"PTL_DOUBLE_COMPLEX",
       {"c_double_complex", "cxx_double_complex", "double_complex", "complex16"}},
      {"PTL_LONG_DOUBLE_COMPLEX", {"c_long_double_complex", "cxx_long_double_complex"}}};
  if (std::numeric_limits<long double>::digits == 113) {
    expected["PTL_LONG_DOUBLE"].insert("real16");
    expected["PTL_LONG_DOUBLE_COMPLEX"].insert("complex32");
  }
  decltype(expected) found;
  for (const PredefinedInfo& row : predefined_table()) {
    if (const std::optional<Datatype> mapped = datatype(row.id)) {
      found[name(*mapped)].insert(row.name);
      EXPECT_EQ(size_of(*mapped), row.size) << row.name;
    }
  }
  EXPECT_EQ(found, expected);
}

TEST(PortalsMapping, OffloadsThe98PairsAndNothingThatMpiForbids) {
  std::set<std::pair<Datatype, Atomic>> pairs;
  for (const PredefinedInfo& row : predefined_table()) {
    for (int number = 0; number <= static_cast<int>(Op::no_op); ++number) {
      const auto op = static_cast<Op>(number);
      const Decision decision = decide(row.id, 1, op);
      EXPECT_EQ(decision.offload(), datatype(row.id) && allows(row.id, op) && op <= Op::bxor)
          << row.name << ' ' << name(op);
      if (decision.offload()) {
        EXPECT_TRUE(has_atomic(decision.datatype, decision.atomic));
        EXPECT_EQ(find_op(name(decision.atomic).substr(4)), op);
        pairs.emplace(decision.datatype, decision.atomic);
      }
    }
  }
  EXPECT_EQ(pairs.size(), 98);
  EXPECT_EQ(all_pairs().size(), 98);
}

TEST(PortalsMapping, SaysWhyNot) {
  EXPECT_EQ(verdict(Type(), 1, Op::sum), Verdict::unusable_type);
  EXPECT_EQ(verdict(datatype_null, 1, Op::sum), Verdict::unusable_type);
  for (const auto& [type, op] : {std::pair{byte, Op::sum},
                                 {c_bool, Op::bor},
                                 {integer, Op::land},
                                 {aint, Op::lor},
                                 {char_, Op::max},
                                 {packed, Op::bor},
                                 {lb, Op::sum},
                                 {two_int, Op::sum},
                                 {c_double_complex, Op::min},
                                 {long_double, Op::band}}) {
    EXPECT_EQ(verdict(type, 1, op), Verdict::forbidden_op) << info(type).name;
  }
  EXPECT_EQ(verdict(double_int, 1, Op::minloc), Verdict::no_atomic);
  EXPECT_EQ(verdict(int_, 1, Op::replace), Verdict::no_atomic);
  EXPECT_EQ(verdict(int_, 1, Op::no_op), Verdict::no_atomic);
  EXPECT_EQ(verdict(int128_t, 1, Op::sum), Verdict::no_datatype);
  EXPECT_EQ(verdict(logical16, 1, Op::land), Verdict::no_datatype);
  EXPECT_EQ(verdict(int_, 0, Op::sum), Verdict::no_data);
  EXPECT_EQ(to_string(decide(int_, 1, Op::replace)),
            "not offloaded: Portals has no atomic that reduces with this op");
}

TEST(PortalsMapping, DerivedTypesGoByTheirElements) {
  EXPECT_EQ(decide(vector(50, 2, 7, double_), 3, Op::sum), decide(double_, 300, Op::sum));
  EXPECT_EQ(decide(structure({1, 1, 1}, {0, 8, 32}, {int_, int32_t, ub}), 2, Op::max),
            decide(int_, 4, Op::max));
  EXPECT_EQ(decide(structure({2, 0}, {0, 8}, {int_, double_}), 1, Op::sum),
            decide(int_, 2, Op::sum));
  EXPECT_EQ(verdict(structure({1, 1}, {0, 8}, {int_, double_}), 1, Op::sum),
            Verdict::mixed_elements);
  EXPECT_EQ(verdict(structure({1, 1}, {0, 8}, {int_, integer}), 1, Op::land),
            Verdict::forbidden_op);
  EXPECT_EQ(verdict(contiguous(3, two_int), 1, Op::sum), Verdict::forbidden_op);
  EXPECT_EQ(verdict(contiguous(3, int128_t), 1, Op::sum), Verdict::no_datatype);
  EXPECT_EQ(verdict(contiguous(0, int_), 5, Op::sum), Verdict::no_data);
}

TEST(PortalsMapping, SplitsAtWholeElements) {
  EXPECT_EQ(decide(double_, 64, Op::sum).pieces, 1);
  EXPECT_EQ(decide(double_, 65, Op::sum),
            (Decision{Verdict::offload, Datatype::double_, Atomic::sum, 520, 512, 2, 512}));
  const Decision odd = decide(c_double_complex, 10, Op::prod, {.max_atomic_size = 63});
  EXPECT_EQ(odd.piece_size, 48);
  EXPECT_EQ(odd.pieces, 4);
  EXPECT_EQ(to_string(odd),
            "offloaded as PTL_PROD on PTL_DOUBLE_COMPLEX, in 4 pieces of up to 48 bytes");
  EXPECT_EQ(decide(int8_t, 513, Op::sum).bytes, 514);
}

TEST(PortalsMapping, KeepsWithinTheLimits) {
  constexpr Count most = std::numeric_limits<Count>::max();
  EXPECT_EQ(verdict(double_, 8192, Op::sum), Verdict::offload);
  EXPECT_EQ(verdict(double_, 8193, Op::sum), Verdict::too_large);
  EXPECT_EQ(verdict(double_, most, Op::sum, {most, most, most, most, most}), Verdict::too_large);
  EXPECT_EQ(verdict(double_, 1, Op::sum, {most, most, most, most, most}), Verdict::offload);
  EXPECT_EQ(verdict(double_, 1, Op::sum, {.max_atomic_size = 7}), Verdict::message_too_small);
  EXPECT_EQ(verdict(double_, 1, Op::sum, {.max_put_size = 1}), Verdict::message_too_small);
  EXPECT_EQ(verdict(double_, 1, Op::sum, {.max_counters = 3}), Verdict::too_few_counters);
  EXPECT_EQ(verdict(double_, 128, Op::sum, {.max_triggered_ops = 9}), Verdict::offload);
  EXPECT_EQ(verdict(double_, 129, Op::sum, {.max_triggered_ops = 9}),
            Verdict::too_few_triggered_ops);
}

TEST(PortalsMapping, RefusesBadArguments) {
  EXPECT_THROW(decide(int_, -1, Op::sum), Error);
  EXPECT_THROW(decide(int_, 1, static_cast<Op>(99)), Error);
  EXPECT_THROW(decide(int_, 1, Op::sum, {.max_bytes = -1}), Error);
  EXPECT_THROW(name(static_cast<Datatype>(14)), Error);
  EXPECT_THROW(name(static_cast<Atomic>(10)), Error);
}

TEST(PortalsMapping, FromC) {
  const char* mapped = nullptr;
  ASSERT_EQ(weft_portals_datatype(WEFT_LONG, &mapped), WEFT_OK);
  EXPECT_STREQ(mapped, "PTL_INT64_T");
  ASSERT_EQ(weft_portals_datatype(WEFT_CHAR, &mapped), WEFT_OK);
  EXPECT_EQ(mapped, nullptr);
  EXPECT_NE(weft_portals_datatype(200, &mapped), WEFT_OK);

  const weft_type* type = weft_type_of(WEFT_DOUBLE);
  weft_portals_decision decision{};
  ASSERT_EQ(weft_portals_decide(type, 100, WEFT_SUM, nullptr, &decision), WEFT_OK);
  EXPECT_EQ(decision.verdict, WEFT_PORTALS_OFFLOAD);
  EXPECT_STREQ(decision.datatype, "PTL_DOUBLE");
  EXPECT_STREQ(decision.atomic, "PTL_SUM");
  EXPECT_EQ(decision.pieces, 2);
  const weft_portals_limits limits{512, 512, 1024, 1024, 799};
  ASSERT_EQ(weft_portals_decide(type, 100, WEFT_SUM, &limits, &decision), WEFT_OK);
  EXPECT_EQ(decision.verdict, WEFT_PORTALS_TOO_LARGE);
  EXPECT_STREQ(decision.reason, "the message is larger than max_bytes");
  EXPECT_NE(weft_portals_decide(nullptr, 1, WEFT_SUM, nullptr, &decision), WEFT_OK);
}

}  // namespace
}  // namespace weft::portals::testing
