#include <gtest/gtest.h>
#include <pthread.h>

#include <vector>

#include "weft/weft.hpp"

namespace weft::test {
namespace {

void* use_the_deepest_type(void* /*unused*/) {
  Type type = Predefined::int_;
  for (int depth = 1; depth <= max_depth; ++depth) {
    type = structure({1, 1}, {0, depth % 3 * 4 + 4},
                     {depth % 2 == 0 ? Predefined::short_ : Predefined::int_, type});
  }
  const std::vector<char> memory(type.extent(), 1);
  std::vector<char> packed(type.size());
  pack(type, 1, memory, packed, {.range = ByteRange{1, type.size() - 1}});
  pack(type, 1, memory, packed, {.representation = external32});
  std::vector<char> sums(type.extent());
  unpack(type, 1, packed, sums, Op::sum);
  EXPECT_EQ(sums.back(), 1);
  EXPECT_EQ(segment_position(type, 1, segment_count(type, 1) - 1), type.size() - 4);
  EXPECT_FALSE(explain(type).empty());
  EXPECT_TRUE(match(parse(to_string(type)), deserialize(serialize(type))).fits());
  return nullptr;
}

TEST(Stack, OneMebibyteServesTheDeepestType) {
#ifndef NDEBUG
  GTEST_SKIP() << "frames are larger in a debug build";
#endif
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 1U << 20U);
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, use_the_deepest_type, nullptr), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace
}  // namespace weft::test
