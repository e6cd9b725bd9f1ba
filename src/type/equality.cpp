#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "type/node.hpp"

namespace weft {
namespace detail {
namespace {

/// Compares two descriptions in near-linear time, however each shares its parts: nodes that were
/// compared join one class, and no two nodes of a class are compared again.
class Comparison {
 public:
  bool equal(const Type& left, const Type& right) {
    same(left, right);
    while (!pending_.empty()) {
      const auto [first, second] = pending_.back();
      pending_.pop_back();
      if (join(first, second) && !same_constructor(*first, *second)) {
        return false;
      }
    }
    return true;
  }

 private:
  const TypeNode* leader(const TypeNode* node) {
    const TypeNode* top = node;
    for (auto up = joined_.find(top); up != joined_.end(); up = joined_.find(top)) {
      top = up->second;
    }
    while (node != top) {
      node = std::exchange(joined_[node], top);
    }
    return top;
  }

  /// False if they were in one class already.
  bool join(const TypeNode* left, const TypeNode* right) {
    left = leader(left);
    right = leader(right);
    return left != right && joined_.emplace(left, right).second;
  }

  bool same_constructor(const TypeNode& left, const TypeNode& right) {
    const auto same_argument = [this](const Argument& first, const Argument& second) {
      return std::visit(
          [&]<typename T>(const T& value) { return same(value, std::get<T>(second)); }, first);
    };
    return left.combiner == right.combiner && left.predefined == right.predefined &&
           std::ranges::equal(arguments_of(left), arguments_of(right), same_argument);
  }

  template <typename T>
  static bool same(const T& left, const T& right) {
    return left == right;
  }

  /// Parts are compared later.
  bool same(const Type& left, const Type& right) {
    if (TypeAccess::node(left) != TypeAccess::node(right)) {
      pending_.emplace_back(TypeAccess::node(left), TypeAccess::node(right));
    }
    return true;
  }

  bool same(const std::vector<Type>& left, const std::vector<Type>& right) {
    return std::ranges::equal(
        left, right, [this](const Type& first, const Type& second) { return same(first, second); });
  }

  std::vector<std::pair<const TypeNode*, const TypeNode*>> pending_;
  std::unordered_map<const TypeNode*, const TypeNode*> joined_;
};

}  // namespace
}  // namespace detail

bool operator==(const Type& left, const Type& right) {
  if (left.predefined() || right.predefined()) {
    return left.predefined() == right.predefined();
  }
  return detail::Comparison().equal(left, right);
}

}  // namespace weft
