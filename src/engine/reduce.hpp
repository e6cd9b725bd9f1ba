#pragma once

#include <cstddef>

#include "engine/items.hpp"
#include "kernels/dense.hpp"
#include "type/signature.hpp"
#include "weft/pack.hpp"

namespace weft::detail {

/// A reduction, checked against a type. Ranges count bytes of the native packed stream.
class Reducer {
 public:
  /// Throws if MPI forbids the reduction on some element. `node` must outlive this.
  Reducer(const TypeNode& node, Reduction reduction);

  [[nodiscard]] bool is(Op op) const noexcept { return reduction_.op() == op; }
  [[nodiscard]] std::string_view name() const;

  /// The signature's root if values must come whole. Null if any bytes can be combined.
  [[nodiscard]] const Symbol* values() const noexcept { return values_; }

  /// The value that a cut at `position` would split and that is needed whole, or an empty range.
  [[nodiscard]] ByteRange value_split_at(Count position) const noexcept;

  /// Combines `packed`, which holds just `range`, with the items.
  void unpack(const Items& items, ByteRange range, const std::byte* packed,
              int threads = 1) const noexcept;

 private:
  void combine(ByteRange range, const std::byte* in, std::byte* out) const noexcept;

  Reduction reduction_;
  const Symbol* values_ = nullptr;
  const Loop* only_loop_ = nullptr;  ///< Set if one loop serves the whole stream.
  Count value_size_ = 1;             ///< That loop's.
};

/// Throws unless `value`, which a cut of `range` splits, is empty.
void refuse_split(ByteRange range, ByteRange value);

/// Combines a packed stream in this machine's representation with the items. It checks the range,
/// the packed buffer and the reduction itself.
Count unpack_reduced(const Items& items, ConstBuffer packed, Reduction reduction,
                     const Options& options);

}  // namespace weft::detail
