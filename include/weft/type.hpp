#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "weft/count.hpp"
#include "weft/export.h"
#include "weft/predefined.hpp"

namespace weft {

namespace detail {
struct TypeNode;
struct TypeAccess;
}  // namespace detail

/// How deep constructors may nest.
inline constexpr int max_depth = 2000;

struct ElementCount {
  Predefined type;
  Count count;

  friend constexpr bool operator==(ElementCount, ElementCount) = default;
};

/// An MPI datatype: immutable, cheap to copy and safe to share between threads.
/// Every query but `is_null` and `predefined` throws on the null type.
class WEFT_API Type {
 public:
  /// The null type. A Type that was moved from is null too.
  constexpr Type() noexcept = default;
  Type(Predefined predefined);
  Type(const Type& other) noexcept;
  Type(Type&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  Type& operator=(Type other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  ~Type();

  [[nodiscard]] bool is_null() const noexcept { return node_ == nullptr; }
  [[nodiscard]] std::optional<Predefined> predefined() const noexcept;

  /// The data bytes in one item.
  [[nodiscard]] Count size() const;
  [[nodiscard]] Count lb() const;
  [[nodiscard]] Count ub() const;
  [[nodiscard]] Count extent() const;
  [[nodiscard]] Count true_lb() const;
  [[nodiscard]] Count true_ub() const;
  [[nodiscard]] Count true_extent() const;
  [[nodiscard]] Count alignment() const;

  /// Whether an lb or ub marker sets a bound.
  [[nodiscard]] bool has_user_bounds() const;

  /// The displacements between which the data of `count` items lie.
  [[nodiscard]] ByteRange span(Count count = 1) const;

  /// The basic elements in one item. A pair is two.
  [[nodiscard]] Count elements() const;

  /// Which basic types occur in one item and how often, in the order of the table.
  [[nodiscard]] std::vector<ElementCount> element_counts() const;

 private:
  friend struct detail::TypeAccess;
  const detail::TypeNode* node_ = nullptr;
};

/// Whether both were made by the same constructors from the same arguments.
WEFT_API bool operator==(const Type& left, const Type& right);

}  // namespace weft
