#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "type/integer_list.hpp"
#include "weft/type.hpp"

namespace weft::detail {

/// A predefined type other than a pair: `size` bytes at displacement 0.
struct Basic {};

/// `count` blocks, `stride` bytes apart from `displacement`, of `blocklength` items each.
struct Strided {
  Type type;
  Count count = 1;
  Count blocklength = 1;
  Count stride = 0;
  Count displacement = 0;
};

/// Blocks of items at `displacements` times `unit` bytes.
struct Listed {
  Type type;
  IntegerList displacements;
  Count unit = 1;
  IntegerList blocklengths;  ///< Empty if every block has `blocklength` items.
  Count blocklength = 0;
};

/// `count` items, `stride` bytes apart from `displacement`.
struct Member {
  Type type;
  Count count = 0;
  Count displacement = 0;
  Count stride = 0;
};
using Members = std::vector<Member>;

/// A predefined pair: see PredefinedInfo.
struct Pair {};

/// Where the data is. Every constructor comes down to one of these, so that only the bounds, the
/// notation and decoding need to know all twelve.
using Body = std::variant<Basic, Pair, Strided, Listed, Members>;

/// Something that a higher layer works out from a type once and keeps with it.
struct Derived {
  Derived() = default;
  Derived(const Derived&) = delete;
  Derived& operator=(const Derived&) = delete;
  virtual ~Derived() = default;
};

enum class Slot : std::uint8_t { plan, signature, count };

struct TypeNode {
  mutable std::array<std::atomic<const Derived*>, static_cast<std::size_t>(Slot::count)> slots{};
  Count size = 0;
  Count elements = 0;
  Count lb = 0;
  Count extent = 0;
  Count true_lb = 0;
  Count true_ub = 0;
  Predefined predefined = Predefined::datatype_null;  ///< Set for Basic and Pair.
  Body body;
};

struct TypeAccess {
  /// Null for the null type.
  static const TypeNode* node(const Type& type) noexcept { return type.node_; }
};

/// Throws for the null type and for one that this platform lacks.
const TypeNode& usable_node(const Type& type);

/// What `slot` holds, or null.
template <typename T>
const T* find_derived(const TypeNode& node, Slot slot) noexcept {
  return static_cast<const T*>(
      node.slots[static_cast<std::size_t>(slot)].load(std::memory_order_acquire));
}

/// Fills an empty slot. If threads race, one wins and all get its value.
template <typename T>
const T& keep_derived(const TypeNode& node, Slot slot, std::unique_ptr<T> value) noexcept {
  const Derived* present = nullptr;
  if (node.slots[static_cast<std::size_t>(slot)].compare_exchange_strong(
          present, value.get(), std::memory_order_acq_rel)) {
    return *value.release();
  }
  return *static_cast<const T*>(present);
}

}  // namespace weft::detail
