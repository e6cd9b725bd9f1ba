#include "type/parts.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "type/tables.hpp"

namespace weft {
namespace detail {

std::vector<const TypeNode*> parts_first(const TypeNode& root) {
  struct Visit {
    const TypeNode* node;
    bool parts_done;
  };
  std::vector<const TypeNode*> order;
  std::unordered_set<const TypeNode*> entered;
  std::vector<Visit> pending{{&root, false}};
  while (!pending.empty()) {
    const Visit visit = pending.back();
    pending.pop_back();
    if (visit.parts_done) {
      order.push_back(visit.node);
    } else if (entered.insert(visit.node).second) {
      pending.push_back({visit.node, true});
      const auto first_part = std::ssize(pending);
      for_each_part(*visit.node, [&](const TypeNode& part) { pending.push_back({&part, false}); });
      std::reverse(pending.begin() + first_part, pending.end());
    }
  }
  return order;
}

}  // namespace detail

std::vector<ElementCount> Type::element_counts() const {
  using namespace detail;
  const std::vector<const TypeNode*> order = parts_first(usable_node(*this));
  // How often each part occurs in one item. Only parts with data count, so the size bounds this.
  std::unordered_map<const TypeNode*, Count> occurrences{{node_, 1}};
  std::array<Count, predefined_rows.size()> totals{};
  for (const TypeNode* next : std::views::reverse(order)) {
    const TypeNode& node = *next;
    const Count times = occurrences[&node];
    if (node.size == 0) {
      continue;
    }
    if (std::holds_alternative<Basic>(node.body)) {
      totals[static_cast<std::size_t>(node.predefined)] += times;
    } else if (std::holds_alternative<Pair>(node.body)) {
      totals[static_cast<std::size_t>(info(node.predefined).value)] += times;
      totals[static_cast<std::size_t>(info(node.predefined).index)] += times;
    } else if (const auto* members = std::get_if<Members>(&node.body)) {
      for (const Member& member : *members) {
        if (member.type.size() > 0) {
          occurrences[member.type.node_] += times * member.count;
        }
      }
    } else {
      const Type& part = element_type(node);
      occurrences[part.node_] += times * (node.size / part.size());
    }
  }
  std::vector<ElementCount> counts;
  for (std::size_t index = 0; index < totals.size(); ++index) {
    if (totals[index] > 0) {
      counts.push_back({static_cast<Predefined>(index), totals[index]});
    }
  }
  return counts;
}

}  // namespace weft
