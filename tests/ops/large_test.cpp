#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <span>
#include <string>

#include "weft/constructors.hpp"
#include "weft/cursor.hpp"
#include "weft/pack.hpp"
#include "weft/signature.hpp"

namespace weft::test {
namespace {

using Word = std::uint64_t;

// What the kernel could give us, within the limit of a container.
Count available_bytes() {
  std::ifstream meminfo("/proc/meminfo");
  std::string word;
  while (meminfo >> word && word != "MemAvailable:") {
  }
  Count kibibytes = 0;
  meminfo >> kibibytes;
  Count limit = 0;
  const bool limited = static_cast<bool>(std::ifstream("/sys/fs/cgroup/memory.max") >> limit);
  return limited ? std::min(limit, kibibytes << 10U) : kibibytes << 10U;
}

// In huge pages where possible: faulting small ones in would take most of the test's time.
class Words : public std::span<Word> {
 public:
  explicit Words(Count size)
      : span(static_cast<Word*>(mmap(nullptr, size * sizeof(Word), PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
             size) {
    madvise(data(), size_bytes(), MADV_HUGEPAGE);
  }
  Words(const Words&) = delete;
  Words& operator=(const Words&) = delete;
  ~Words() { munmap(data(), size_bytes()); }
};

TEST(Large, RoundTripOfMoreThanFourGibibytes) {
  if (available_bytes() < Count{10} << 30U) {
    GTEST_SKIP() << "it needs 10 GiB of free memory";
  }
  constexpr Count stride = 64;
  constexpr Count block = 63;
  constexpr Count blocks = 8'600'000;
  constexpr Count size = 8 * block * blocks;
  static_assert(size > Count{1} << 32U);
  const Type type = vector(blocks, block, stride, Predefined::uint64_t);
  const Words memory(blocks * stride);
  const Words packed(blocks * block);
  ASSERT_TRUE(memory.data() != MAP_FAILED && packed.data() != MAP_FAILED);

  for (Word index = 0; index < memory.size(); ++index) {
    memory[index] = index;
  }
  ASSERT_EQ(pack(type, 1, memory, packed), size);
  Count wrong = 0;
  for (Word index = 0; index < packed.size(); ++index) {
    wrong += packed[index] != index + index / block ? 1 : 0;
  }
  ASSERT_EQ(wrong, 0);

  std::memset(memory.data(), 0, memory.size_bytes());
  ASSERT_EQ(unpack(type, 1, packed, memory), size);
  // Through the other representation, and added to what came back, the data doubles.
  ASSERT_EQ(pack(type, 1, memory, packed, {.representation = external32, .threads = 2}), size);
  ASSERT_EQ(unpack(type, 1, packed, memory, Op::sum, {.representation = external32}), size);
  for (Word index = 0; index < memory.size(); ++index) {
    wrong += memory[index] != (index % stride < block ? 2 * index : 0) ? 1 : 0;
  }
  ASSERT_EQ(wrong, 0);

  PackCursor cursor(type, 1, memory);
  cursor.seek(size - 8);
  std::array<Word, 1> last{};
  cursor.pack(last);
  EXPECT_EQ(last[0], 2 * (memory.size() - 2));
  EXPECT_EQ(elements_in(type, size), block * blocks);
}

}  // namespace
}  // namespace weft::test
