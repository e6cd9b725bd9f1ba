#pragma once

#include <cstddef>
#include <limits>
#include <ranges>
#include <type_traits>

#include "weft/count.hpp"

namespace weft {

/// Memory that a call reads or writes. Made from a span, a vector or an array, it knows its size,
/// and calls check that they stay inside. Made from a pointer, it is unchecked as in MPI, and a
/// null pointer serves types that hold absolute addresses.
template <typename Void>
class BasicBuffer {
 public:
  constexpr BasicBuffer(Void* data) noexcept : data_(data) {}

  /// `size` bytes at `data`. Byte `base` of them is displacement 0, for types that reach below it.
  constexpr BasicBuffer(Void* data, Count size, Count base = 0) noexcept
      : data_(data), size_(size), base_(base), checked_(true) {}

  template <std::ranges::contiguous_range Range>
    requires std::is_convertible_v<decltype(std::ranges::data(std::declval<Range&>())), Void*> &&
             std::is_trivially_copyable_v<std::ranges::range_value_t<Range>>
  constexpr BasicBuffer(Range&& range) noexcept
      : BasicBuffer(std::ranges::data(range),
                    static_cast<Count>(std::ranges::size(range) *
                                       sizeof(std::ranges::range_value_t<Range>))) {}

  template <typename Other>
    requires(std::is_const_v<Void> && !std::is_const_v<Other>)
  constexpr BasicBuffer(const BasicBuffer<Other>& other) noexcept
      : data_(other.data()), size_(other.size()), base_(other.base()), checked_(other.checked()) {}

  [[nodiscard]] constexpr Void* data() const noexcept { return data_; }
  [[nodiscard]] constexpr Count size() const noexcept { return size_; }
  [[nodiscard]] constexpr Count base() const noexcept { return base_; }
  [[nodiscard]] constexpr bool checked() const noexcept { return checked_; }

 private:
  Void* data_;
  Count size_ = std::numeric_limits<Count>::max();
  Count base_ = 0;
  bool checked_ = false;
};

using Buffer = BasicBuffer<void>;
using ConstBuffer = BasicBuffer<const void>;

}  // namespace weft
