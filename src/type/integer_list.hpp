#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "weft/count.hpp"

namespace weft::detail {

/// An immutable list that a type and its plan share. It takes 32 bits an entry when all fit, and
/// is made in one pass: particle codes build a new list for every step.
class IntegerList {
 public:
  IntegerList() = default;

  /// `argument` names the list if an unsigned entry is past 63 bits.
  IntegerList(Counts values, const char* argument);

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  /// Both are 0 for an empty list.
  [[nodiscard]] Count min() const noexcept { return min_; }
  [[nodiscard]] Count max() const noexcept { return max_; }

  /// The entries, or null if they take 64 bits.
  [[nodiscard]] const std::int32_t* narrow() const noexcept {
    return is_narrow_ ? static_cast<const std::int32_t*>(entries_.get()) : nullptr;
  }

  /// Calls `visitor` with a span of the entries as they are stored.
  template <typename Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    if (is_narrow_) {
      return visitor(std::span(narrow(), size_));
    }
    return visitor(std::span(static_cast<const Count*>(entries_.get()), size_));
  }

  Count operator[](std::size_t index) const noexcept {
    return visit([index](auto entries) -> Count { return entries[index]; });
  }

  friend bool operator==(const IntegerList& left, const IntegerList& right) noexcept;

 private:
  std::shared_ptr<const void> entries_;
  std::size_t size_ = 0;
  Count min_ = 0;
  Count max_ = 0;
  bool is_narrow_ = true;
};

/// The value of all entries, if there are some and they are equal and not negative.
std::optional<Count> common_count(Counts values) noexcept;

}  // namespace weft::detail
