#include "layout/rewrite.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "layout/lower.hpp"
#include "support/generator.hpp"
#include "support/property.hpp"

// Each rewrite keeps the sequence of byte addresses, and reaches its postcondition.
namespace weft::test {
namespace {

using namespace detail;
using Addresses = std::vector<Count>;

void append(Addresses& all, const Addresses& part, Count shift) {
  for (const Count address : part) {
    all.push_back(address + shift);
  }
}

Addresses addresses_of(const Layout& layout, const Node& node, Count offset) {
  Addresses all;
  layout.for_each_run(node, offset, {0, node.size}, [&](Count first, Count size) {
    for (Count i = 0; i < size; ++i) {
      all.push_back(first + i);
    }
    return true;
  });
  return all;
}

void expect_normal(const Layout& layout, const Node& node) {
  if (node.kind == NodeKind::run) {
    return;
  }
  const Addresses all = addresses_of(layout, node, 0);
  ASSERT_EQ(std::ssize(all), node.size);
  EXPECT_EQ(all.front(), 0);
  EXPECT_EQ(all.back() + 1, node.last);
  EXPECT_EQ(std::ranges::min(all), node.low);
  EXPECT_EQ(std::ranges::max(all) + 1, node.high);
  EXPECT_GE(node.count, 2);
  EXPECT_NE(std::ranges::adjacent_find(all, [](Count a, Count b) { return b != a + 1; }), all.end())
      << "consecutive bytes must be a run";
  const bool one_child = node.kind == NodeKind::repeat || node.kind == NodeKind::index;
  for (Count i = 0; i < (one_child ? 1 : node.count); ++i) {
    const Node entry = layout.entry(node, i);
    EXPECT_GT(entry.size, 0);
    expect_normal(layout, entry);
    if (node.kind == NodeKind::repeat && entry.kind == NodeKind::repeat) {
      EXPECT_NE(entry.count * entry.stride, node.stride) << "two repeats could be one";
    }
    if (node.kind == NodeKind::ragged && i > 0) {
      EXPECT_NE(layout.entry_offset(node, i - 1) + layout.entry(node, i - 1).size,
                layout.entry_offset(node, i));
    }
  }
}

class Rewrites {
 public:
  explicit Rewrites(Random& random) : random_(random) { arena.share_equal_nodes(); }

  /// Small numbers, so that pieces often touch and patterns often continue.
  Piece piece(int depth) {
    if (depth == 0 || random_.percent(30)) {
      return {random_.between(-8, 8), random_.between(0, 4)};
    }
    if (random_.percent(50)) {
      const Count count = random_.pick<Count>({0, 1, 2, 2, 3, 4, 70});
      return make_repeat(arena, depth > 1 ? count % 5 : count, random_.between(-4, 8),
                         piece(depth - 1));
    }
    return make_sequence(arena, {piece(depth - 1), piece(depth - 1), piece(0)});
  }

  /// Often periodic, often with neighbours `step` apart.
  std::vector<Count> offsets(Count step) {
    std::vector<Count> list{random_.between(-20, 20)};
    const int touching = random_.pick({0, 50, 95});
    for (Count left = random_.pick<Count>({0, 1, 2, 5, 90}); left > 0; --left) {
      list.push_back(list.back() + (random_.percent(touching) ? step : random_.between(-9, 9)));
    }
    const std::vector<Count> period = list;
    const Count stride =
        random_.percent(30) ? list.back() + step - list[0] : random_.between(0, 50);
    for (Count copy = 1, copies = random_.pick<Count>({1, 1, 2, 6}); copy < copies; ++copy) {
      append(list, period, copy * stride);
    }
    list.back() += random_.percent(15) ? 1 : 0;
    return list;
  }

  [[nodiscard]] Addresses addresses(const Piece& of) const {
    return addresses_of(layout, arena.shape(of), of.offset);
  }

  void expect(const Piece& result, const Addresses& wanted) const {
    EXPECT_EQ(addresses(result), wanted);
    expect_normal(layout, arena.shape(result));
  }

  Layout layout;
  Arena arena{layout};

 private:
  Random& random_;
};

TEST(Rewrite, RepeatKeepsTheAddresses) {
  check_property(1000, [](Random& random) {
    Rewrites rewrites(random);
    const Piece child = rewrites.piece(2);
    const Node shape = rewrites.arena.shape(child);
    const Count count = random.between(0, 5);
    const Count stride =
        random.pick<Count>({child.size, shape.count * shape.stride, random.between(-9, 30)});
    Addresses wanted;
    for (Count i = 0; i < count; ++i) {
      append(wanted, rewrites.addresses(child), i * stride);
    }
    rewrites.expect(make_repeat(rewrites.arena, count, stride, child), wanted);
  });
}

TEST(Rewrite, IndexKeepsTheAddresses) {
  check_property(1000, [](Random& random) {
    Rewrites rewrites(random);
    const Piece child = rewrites.piece(1);
    const Count unit = random.pick<Count>({1, 1, child.size, -3, 0});
    std::vector<Count> list = rewrites.offsets(unit == 1 ? child.size : 1);
    const Count far = random.percent(20) ? Count{1} << 40 : 0;
    Addresses wanted;
    for (Count& entry : list) {
      entry += far;
      append(wanted, rewrites.addresses(child), entry * unit);
    }
    rewrites.expect(make_index(rewrites.arena, IntegerList(list, "list"), unit, child), wanted);
  });
}

TEST(Rewrite, SequenceKeepsTheAddresses) {
  check_property(2000, [](Random& random) {
    Rewrites rewrites(random);
    std::vector<Piece> kinds(random.between(1, 3));
    std::ranges::generate(kinds, [&] { return rewrites.piece(random.pick({0, 0, 1, 2})); });
    std::vector<Piece> pieces;
    Addresses wanted;
    for (const Count offset : rewrites.offsets(kinds[0].size)) {
      pieces.push_back(kinds[pieces.size() % kinds.size()].at(offset));
      append(wanted, rewrites.addresses(pieces.back()), 0);
    }
    rewrites.expect(make_sequence(rewrites.arena, pieces), wanted);
  });
}

TEST(Rewrite, NeighboursThatContinueARepeatJoinIt) {
  check_property(200, [](Random& random) {
    Rewrites rewrites(random);
    const Piece child = rewrites.piece(1);
    const Count stride = random.between(-300, 300);
    std::vector<Piece> pieces;
    Count total = 0;
    for (const Count count : {random.between(1, 3), Count{101}, random.between(1, 150)}) {
      pieces.push_back(make_repeat(rewrites.arena, count, stride, child.at(total * stride)));
      total += count;
    }
    const Piece whole = make_repeat(rewrites.arena, total, stride, child.at(0));
    EXPECT_TRUE(make_sequence(rewrites.arena, pieces).same_shape(whole));
  });
}

// Blocks of one item first, which join a repeat from its front, and then longer ones.
TEST(Rewrite, BlocksThatJoinLeaveNoNodeEach) {
  std::vector<Count> lengths(1000, 1);
  for (Count block = 0; block < 1000; ++block) {
    lengths.push_back(20 + block % 3);
  }
  std::vector<Count> displacements(lengths.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), displacements.begin(), Count{0});
  const Sample sample = sample_of(indexed(lengths, displacements, resized(Predefined::int_, 0, 8)));
  const Layout layout = lower(usable_node(sample.type));
  EXPECT_EQ(addresses_of(layout, layout.top(), 0), byte_displacements(sample.typemap));
  EXPECT_EQ(layout.top().kind, NodeKind::repeat);
  EXPECT_LE(layout.nodes.size(), 5U);
}

TEST(Rewrite, LoweringKeepsTheTypemap) {
  check_property(1500, [](Random& random) {
    const Sample sample = random_sample(random, {.long_repeats = random.percent(30)});
    SCOPED_TRACE(sample);
    const Layout layout = lower(usable_node(sample.type));
    const Node top = layout.repeated(sample.count, sample.type.extent(), layout.top());
    EXPECT_EQ(addresses_of(layout, top, layout.displacement), byte_displacements(sample.typemap));
    expect_normal(layout, top);
  });
}

}  // namespace
}  // namespace weft::test
