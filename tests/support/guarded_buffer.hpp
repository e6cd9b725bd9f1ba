#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "support/oracle.hpp"
#include "support/random.hpp"
#include "weft/buffer.hpp"

namespace weft::test {

/// Which guard page the bytes lie against, and how far from it.
struct Placement {
  enum class Side : std::uint8_t { start, end };
  Side side = Side::end;
  Count slack = 0;  ///< Misaligns the bytes.

  /// Mostly flush against one end or the other.
  static Placement random(Random& random);
};

/// Bytes between two inaccessible pages. All of the memory between the pages starts as canaries,
/// which differ from byte to byte, so that a gap overwritten with its neighbour shows too.
class GuardedBuffer {
 public:
  explicit GuardedBuffer(Count size, Placement placement = {});
  /// Just the span of the data in `typemap`.
  explicit GuardedBuffer(const Typemap& typemap, Placement placement = {});
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer();

  [[nodiscard]] std::byte* data() const { return bytes_.data(); }
  [[nodiscard]] Count size() const { return std::ssize(bytes_); }
  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

  /// The address of displacement 0, which may lie outside.
  [[nodiscard]] void* origin() const;
  /// The bytes as a checked buffer with that origin.
  [[nodiscard]] Buffer buffer() const { return {data(), size(), -first_displacement_}; }

  /// Whether the canaries around the bytes are unchanged.
  [[nodiscard]] bool margins_intact() const;
  /// Whether those and the ones in the gaps of `typemap` are.
  [[nodiscard]] bool gaps_intact(const Typemap& typemap) const;

 private:
  [[nodiscard]] std::byte canary(const std::byte* at) const;
  [[nodiscard]] bool intact(const std::byte* first, const std::byte* end) const;

  std::span<std::byte> accessible_;
  std::span<std::byte> bytes_;
  Count first_displacement_ = 0;
};

}  // namespace weft::test
