#pragma once

#include <cstddef>

#include "engine/items.hpp"
#include "engine/recode.hpp"
#include "engine/reduce.hpp"
#include "engine/swapped_items.hpp"
#include "weft/pack.hpp"

// Packing for another representation. Ranges count bytes of the converted stream.
namespace weft::detail {

/// The most bytes that a predefined value takes in any representation.
inline constexpr Count largest_value = 32;

class Converter {
 public:
  /// Throws for a bad representation, or if the size overflows. `node` must outlive this.
  Converter(const TypeNode& node, Count count, const Representation& representation);

  [[nodiscard]] Count size() const noexcept { return size_; }

  /// Looks for a faster way to move these items, which later calls must be for. It may allocate.
  void prepare(const Items& items, Direction way);

  /// The value that a cut at `position` would split and that unpacking needs whole, or an empty
  /// range.
  [[nodiscard]] ByteRange value_split_at(Count position, const Reducer& reducer) const noexcept;

  /// Throws if a value that `range` touches does not fit.
  void pack(const Items& items, ByteRange range, std::byte* packed, int threads = 1) const;

  /// `range` must split no value that is needed whole.
  void unpack(const Items& items, ByteRange range, const std::byte* packed, const Reducer& reducer,
              int threads = 1) const noexcept;

 private:
  struct Element;
  struct Pieces;

  [[nodiscard]] Element element_at(Count position) const noexcept;
  [[nodiscard]] Pieces pieces_of(ByteRange range) const noexcept;
  void check_fit(const Items& items, ByteRange native, int threads) const;
  void unpack_by_stores(const Items& items, ByteRange range, const std::byte* packed,
                        const Reducer& reducer, int threads) const noexcept;
  void unpack_by_tiles(const Items& items, ByteRange range, const std::byte* packed,
                       const Reducer& reducer, int threads) const noexcept;
  void pack_part(const Items& items, ByteRange part, std::byte* packed) const noexcept;
  void unpack_part(const Items& items, ByteRange part, const std::byte* packed) const noexcept;

  Recoder recoder_;
  const Symbol* root_ = nullptr;  ///< Null if the representation changes nothing.
  Count size_;
  SwappedItems swapped_;
};

Count converted_size(const TypeNode& node, Count count, const Representation& representation);

/// `options` must hold a representation. These check the range, the packed buffer and the reduction
/// themselves. Packing writes to `packed`: as for Items, a ConstBuffer serves both directions.
Count pack_converted(const Items& items, const ConstBuffer& packed, const Options& options);
Count unpack_converted(const Items& items, const ConstBuffer& packed, Reduction reduction,
                       const Options& options);

}  // namespace weft::detail
