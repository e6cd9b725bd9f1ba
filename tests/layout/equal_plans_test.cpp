#include <gtest/gtest.h>

#include "support/generator.hpp"
#include "support/property.hpp"
#include "weft/explain.hpp"
#include "weft/notation.hpp"

namespace weft::test {
namespace {

std::string plan_text(const Type& type, Count count = 1) {
  return normal_form(type, count) + kernel_name(type, count);
}

Type random_element(Random& random) {
  return parse(random.pick({"char", "short", "float", "double", "double_int", "short_int",
                            "vector(2,1,3,int)", "resized(int,0,12)"}));
}

TEST(EqualPlans, VectorAndTheSameBlocksListed) {
  check_property(500, [](Random& random) {
    const Type element = random_element(random);
    const Count count = random.pick<Count>({1, 2, 3, 7, 64, 97, 360});
    const Count length = random.between(1, 6);
    const Count stride = random.between(-8, 12);
    const Type plain = vector(count, length, stride, element);
    SCOPED_TRACE(to_string(plain));
    const std::vector<Count> lengths(count, length);
    std::vector<Count> items;
    std::vector<Count> bytes;
    std::vector<Count> singles;
    for (Count i = 0; i < count; ++i) {
      items.push_back(i * stride);
      bytes.push_back(i * stride * element.extent());
      for (Count k = 0; k < length; ++k) {
        singles.push_back(i * stride + k);
      }
    }
    for (const Type& same :
         {hvector(count, length, stride * element.extent(), element),
          indexed(lengths, items, element), hindexed(lengths, bytes, element),
          indexed_block(length, items, element), hindexed_block(length, bytes, element),
          indexed_block(1, singles, element),
          structure(lengths, bytes, std::vector(count, element))}) {
      EXPECT_EQ(plan_text(same), plan_text(plain));
    }
  });
}

TEST(EqualPlans, SubarrayAndNestedVectors) {
  check_property(300, [](Random& random) {
    const Type element = random_element(random);
    std::vector<Count> sizes(3);
    std::vector<Count> subsizes(3);
    std::vector<Count> starts(3);
    Type nested = element;
    Count stride = element.extent();
    Count displacement = 0;
    for (int i = 2; i >= 0; --i) {
      sizes[i] = random.between(1, 40);
      subsizes[i] = random.percent(30) ? sizes[i] : random.between(1, sizes[i]);
      starts[i] = random.between(0, sizes[i] - subsizes[i]);
      nested = hvector(subsizes[i], 1, stride, nested);
      displacement += starts[i] * stride;
      stride *= sizes[i];
    }
    EXPECT_EQ(plan_text(subarray(sizes, subsizes, starts, element)),
              plan_text(hindexed_block(1, {displacement}, nested)));
  });
}

TEST(EqualPlans, ItemsAndContiguous) {
  check_property(600, [](Random& random) {
    const Type type = to_type(random_description(random, {.long_repeats = random.percent(30)}));
    const Count count = random.pick<Count>({0, 1, 2, 3, 17, 64, 1000});
    EXPECT_EQ(plan_text(type, count), plan_text(contiguous(count, type))) << to_string(type);
  });
}

TEST(EqualPlans, RepeatedStructAndItsFieldsListedOut) {
  check_property(1500, [](Random& random) {
    std::vector<Count> lengths;
    std::vector<Count> offsets;
    std::vector<Type> types;
    Count end = 0;
    for (Count left = random.between(1, 6); left > 0; --left) {
      types.push_back(random_element(random));
      lengths.push_back(random.pick<Count>({1, 1, 1, 2, 3}));
      offsets.push_back(end + random.pick<Count>({0, 0, 1, 4}));
      end = offsets.back() + lengths.back() * types.back().extent();
    }
    const Count extent = end + random.pick<Count>({0, 0, 3});
    const Type item = resized(structure(lengths, offsets, types), 0, extent);
    const Count count = random.pick<Count>({2, 3, 4, 31, 100});
    const std::size_t fields = types.size();
    for (std::size_t i = fields; i < count * fields; ++i) {
      types.push_back(types[i - fields]);
      lengths.push_back(lengths[i - fields]);
      offsets.push_back(offsets[i - fields] + extent);
    }
    EXPECT_EQ(plan_text(structure(lengths, offsets, types)), plan_text(item, count))
        << count << " x " << to_string(item);
  });
}

TEST(EqualPlans, FieldsThatWereJoinedAcrossItems) {
  EXPECT_EQ(plan_text(parse("hindexed([1,10,5,10,5,10,4],[0,8,20,32,44,56,68],byte)")),
            plan_text(parse("struct([1,1,1,1],[0,8,16,20],[char,double,short,int])"), 3));
}

}  // namespace
}  // namespace weft::test
