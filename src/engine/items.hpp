#pragma once

#include <cstddef>
#include <cstdint>

#include "type/node.hpp"
#include "weft/buffer.hpp"
#include "weft/count.hpp"

namespace weft::detail {

class Plan;
struct Entry;

/// `count` items of a type in memory, checked once and then moved range by range. Everything that
/// the engine does to data goes through `gather` and `scatter`.
class Items {
 public:
  /// Throws if the type is unusable, the count negative, a size overflows, or checked memory does
  /// not hold all the data. `argument` names the memory in that message. `type` must outlive this.
  Items(const Type& type, Count count, ConstBuffer memory, const char* argument = "memory");

  [[nodiscard]] const TypeNode& node() const noexcept { return *node_; }
  [[nodiscard]] Count count() const noexcept { return count_; }
  /// The length of the packed stream.
  [[nodiscard]] Count size() const noexcept { return size_; }
  /// The address of displacement 0.
  [[nodiscard]] std::uintptr_t origin() const noexcept { return origin_; }
  /// The data if it is one run, which then is the packed stream; otherwise null.
  [[nodiscard]] std::byte* single_run() const noexcept;

  /// Copies bytes `range` of the packed stream from memory to `packed`.
  void gather(ByteRange range, void* packed) const noexcept;
  /// Copies them from `packed` to memory.
  void scatter(ByteRange range, const void* packed) const noexcept;

 private:
  const TypeNode* node_;
  const Plan* plan_;
  const Entry* entry_;
  Count count_;
  Count size_;
  std::uintptr_t origin_;
};

/// Throws unless `range` lies in a stream of `size` bytes.
void check_range(ByteRange range, Count size);

/// The start of a packed buffer. Throws unless it holds `size` bytes.
std::byte* packed_bytes(ConstBuffer packed, Count size);

}  // namespace weft::detail
