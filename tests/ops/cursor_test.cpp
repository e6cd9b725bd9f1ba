#include "weft/cursor.hpp"

#include <algorithm>
#include <array>

#include "scene.hpp"
#include "support/errors.hpp"
#include "support/property.hpp"

namespace weft::test {
namespace {

struct Message {
  Message(Random& random, const Sample& sample) {
    if (random.percent(50)) {
      peer = random_representation(random);
    }
    values = random_values(random, sample.typemap, peer.value_or(native_representation()));
    packed = peer ? reference_encode(sample.typemap, values, *peer) : values;
  }

  [[nodiscard]] Count size() const { return std::ssize(packed); }
  [[nodiscard]] std::span<const std::byte> part(Count first, Count length) const {
    return std::span(packed).subspan(first, std::min(length, size() - first));
  }

  std::optional<Representation> peer;
  Stream values;
  Stream packed;
};

TEST(Cursor, PacksInFragmentsOfAnySizeAndFromAnyPlace) {
  check_property(200, [](Random& random) {
    const Sample sample = random_target(random);
    SCOPED_TRACE(testing::Message() << sample);
    const Message message(random, sample);
    const Memory memory(random, sample.typemap, message.values);
    PackCursor cursor(sample.type, sample.count, memory.buffer(), message.peer);
    ASSERT_EQ(cursor.size(), message.size());
    for (const Count size : fragment_sizes(random, message.size())) {
      const Packed fragment(random, size);
      for (Count at = cursor.position(); at < message.size(); at += size) {
        const Count length = cursor.pack(fragment.buffer());
        ASSERT_TRUE(same_bytes(fragment.bytes().first(length), message.part(at, size)))
            << size << " bytes from " << at;
      }
      EXPECT_TRUE(fragment.margins_intact());
      EXPECT_TRUE(cursor.done());
      EXPECT_EQ(cursor.pack(fragment.buffer()), 0);
      cursor.seek(random.percent(70) ? 0 : random.between(0, message.size()));
    }
  });
}

TEST(Cursor, UnpacksAndReducesInFragmentsOfAnySize) {
  check_property(250, [](Random& random) {
    const Op op = random.percent(50) ? Op::replace : random.pick(computing_ops());
    const Sample sample = random_target(random, types_allowing(op));
    SCOPED_TRACE(testing::Message() << name(op) << " on " << sample);
    const Message message(random, sample);
    const Stream before = random_values(random, sample.typemap);
    const Stream expected = reference_reduce(sample.typemap, op, message.values, before);
    for (const Count size : fragment_sizes(random, message.size())) {
      const Memory memory(random, sample.typemap, before);
      UnpackCursor cursor(sample.type, sample.count, memory.buffer(), op, message.peer);
      const Packed fragment(random, size);
      for (Count at = 0; at < message.size(); at += size) {
        std::ranges::copy(message.part(at, size), fragment.data());
        // A copy takes over, with whatever is carried.
        UnpackCursor successor = cursor;
        ASSERT_EQ(successor.unpack(fragment.buffer()), std::ssize(message.part(at, size)));
        ASSERT_EQ(cursor.position(), at);
        cursor = successor;
      }
      EXPECT_TRUE(cursor.done());
      ASSERT_TRUE(memory.holds(expected)) << "in fragments of " << size;
    }
  });
}

TEST(Cursor, ListsSegmentsBetweenFragments) {
  check_property(100, [](Random& random) {
    const Sample sample = random_target(random);
    SCOPED_TRACE(testing::Message() << sample);
    const Stream values = random_values(random, sample.typemap);
    const Memory memory(random, sample.typemap, values);
    PackCursor cursor(sample.type, sample.count, memory.buffer());
    Stream sent;
    while (!cursor.done()) {
      std::array<iovec, 5> list{};
      const Count budget = random.between(1, 200);
      const SegmentBatch batch = cursor.segments(list, budget);
      ASSERT_TRUE(batch.bytes > 0 && batch.bytes <= budget);
      for (const iovec& segment : std::span(list).first(batch.segments)) {
        const auto* start = static_cast<const std::byte*>(segment.iov_base);
        sent.insert(sent.end(), start, start + segment.iov_len);
      }
      Stream fragment(random.between(0, 9));
      fragment.resize(cursor.pack(fragment));
      sent.insert(sent.end(), fragment.begin(), fragment.end());
    }
    EXPECT_TRUE(same_bytes(sent, values));
  });
}

TEST(Cursor, SeeksFarAtOnceAndOutlivesItsType) {
  const std::array<char, 3> memory{1, 2, 3};
  PackCursor cursor(hvector(1'000'000'000'000, 3, 0, Predefined::char_), 1, memory);
  cursor.seek(2'999'999'999'998);
  std::array<char, 3> fragment{};
  EXPECT_EQ(cursor.pack(fragment), 2);
  EXPECT_EQ(fragment, (std::array<char, 3>{2, 3, 0}));
}

TEST(Cursor, ASeekDropsCarriedBytesAndARefusalKeepsThem) {
  std::array<int, 3> memory{1, 1, 1};
  const std::array<int, 3> message{0x1ff, 20, 30};
  const auto* bytes = reinterpret_cast<const char*>(message.data());
  UnpackCursor cursor(Predefined::int_, 3, memory, Op::sum);
  cursor.unpack({bytes, 1});
  EXPECT_REFUSED(cursor.seek(6), invalid_argument, "6", "4:8");
  EXPECT_REFUSED(cursor.seek(13), invalid_argument, "13", "12");
  EXPECT_REFUSED(cursor.seek(-1), invalid_argument, "-1");
  EXPECT_REFUSED(cursor.segments({}), invalid_argument, "reduction");
  cursor.seek(1);
  cursor.unpack({bytes + 1, 5});
  cursor.seek(8);
  EXPECT_EQ(cursor.unpack(bytes + 8), 4);
  EXPECT_EQ(memory, (std::array<int, 3>{0x200, 1, 31}));
}

TEST(Cursor, StaysWhereItIsIfAValueDoesNotFit) {
  const std::array<long, 2> memory{1, 1L << 40U};
  std::array<char, 3> fragment{};
  PackCursor cursor(Predefined::long_, 2, memory, external32);
  EXPECT_EQ(cursor.pack(fragment), 3);
  EXPECT_REFUSED(cursor.pack(fragment), not_representable, "element 1");
  EXPECT_EQ(cursor.position(), 3);
  EXPECT_EQ(fragment, (std::array<char, 3>{}));
}

}  // namespace
}  // namespace weft::test
