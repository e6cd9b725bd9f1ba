#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "support/generator.hpp"
#include "support/guarded_buffer.hpp"
#include "values.hpp"

namespace weft::test {

testing::AssertionResult same_bytes(std::span<const std::byte> found,
                                    std::span<const std::byte> expected);

/// A sample's items between guard pages, with canaries in the gaps.
class Memory : public GuardedBuffer {
 public:
  Memory(Random& random, const Typemap& typemap, const Stream& values);

  /// Whether the items have these values and every other byte is as it was.
  [[nodiscard]] testing::AssertionResult holds(const Stream& values) const;

 private:
  const Typemap& typemap_;
};

/// Packed bytes between guard pages.
class Packed : public GuardedBuffer {
 public:
  Packed(Random& random, Count size) : GuardedBuffer(size, Placement::random(random)) {}
  Packed(Random& random, std::span<const std::byte> contents);

  [[nodiscard]] testing::AssertionResult holds(std::span<const std::byte> contents) const;
};

/// Entries that do not overlap, of a few of `types` or, if that is empty, of any. It is a small
/// random nesting, a long one, or an array of structs that fills several tiles.
Sample random_target(Random& random, const std::vector<Predefined>& types = {});

/// For a stream of `size` bytes: 1 and up, as far as the stream is short enough to afford them.
std::vector<Count> fragment_sizes(Random& random, Count size);

/// Ranges that cover a stream once, in random order. They end at `cuts`, which run from 0 to its
/// end.
std::vector<ByteRange> random_ranges(Random& random, const std::vector<Count>& cuts);

}  // namespace weft::test
