#pragma once

#include <vector>

#include "type/node.hpp"

// A type's description is a graph whose parts may be shared. These walk it without recursion.
namespace weft::detail {

/// The type that any constructor but struct was given.
inline const Type& element_type(const TypeNode& node) {
  if (node.combiner == Combiner::subarray || node.combiner == Combiner::darray) {
    return std::get<Type>(node.extras->arguments.back());
  }
  const auto* listed = std::get_if<Listed>(&node.body);
  return listed != nullptr ? listed->type : std::get<Strided>(node.body).type;
}

/// Calls `visitor` with the node of each type that the constructor was given.
template <typename Visitor>
void for_each_part(const TypeNode& node, Visitor visitor) {
  if (node.combiner == Combiner::structure) {
    for (const Member& member : std::get<Members>(node.body)) {
      visitor(*TypeAccess::node(member.type));
    }
  } else if (node.combiner != Combiner::named) {
    visitor(*TypeAccess::node(element_type(node)));
  }
}

/// Each node of the description once, after its parts, from left to right. The root is last.
std::vector<const TypeNode*> parts_first(const TypeNode& root);

}  // namespace weft::detail
