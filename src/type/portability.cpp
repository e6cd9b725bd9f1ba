#include "type/portability.hpp"

#include <fmt/format.h>

#include <array>
#include <unordered_set>

#include "type/parts.hpp"
#include "type/print.hpp"

// The MPIs work out a type's bounds from the bounds of its parts, where the standard looks at the
// entries. Each rule below is a way in which the two come apart.
namespace weft::detail {
namespace {

enum class Rule : std::uint8_t {
  markers_decide,
  every_constructor_pads,
  padding_is_no_entry,
  empty_parts_add_nothing,
  minus_one_is_a_stride,
  marker_types,
};

constexpr std::array<std::string_view, 6> disagreements = {
    "the bounds of a resized, subarray or darray member alone set those of a struct, but MPICH "
    "also counts the other members and pads the result",
    "every constructor rounds the extent up to the alignment, but MPICH does so only for a struct",
    "the padding at the end of an inner type is not an entry, but Open MPI and MPICH count it",
    "an empty part adds nothing to the bounds, but Open MPI or MPICH counts its place",
    "a stride of -1 byte runs backwards, but Open MPI runs it forwards",
    "lb and ub were removed in MPI 3.0, and Open MPI no longer has them",
};

using Wide = __int128_t;

const TypeNode& node_of(const Type& type) { return *TypeAccess::node(type); }

Wide padded(Wide extent, Count alignment) { return extent + (-extent & (alignment - 1)); }

std::optional<Rule> struct_rule(const TypeNode& node) {
  const Wide ub = node.lb + node.extent;
  Wide members_ub = node.lb;
  bool member_outside = false;
  for (const Member& member : std::get<Members>(node.body)) {
    const TypeNode& part = node_of(member.type);
    if (member.count == 0) {
      continue;
    }
    if (part.combiner == Combiner::named && part.size == 0) {
      return Rule::marker_types;
    }
    const Wide last = Wide{member.count - 1} * member.stride;
    const Wide low = std::min<Wide>(last, 0) + member.displacement + part.lb;
    const Wide high = std::max<Wide>(last, 0) + member.displacement + part.lb + part.extent;
    const bool outside = low < node.lb || high > ub;
    if (outside && !part.summary.has_entries()) {
      return Rule::empty_parts_add_nothing;
    }
    member_outside |= outside;
    members_ub = std::max(members_ub, high);
  }
  if (node.summary.has_markers()) {
    const bool unpadded = padded(node.extent, node.summary.alignment) != node.extent;
    return member_outside || unpadded ? std::optional(Rule::markers_decide) : std::nullopt;
  }
  return members_ub > ub ? std::optional(Rule::padding_is_no_entry) : std::nullopt;
}

/// Whether some block without entries is placed away from displacement 0.
bool places_empty_blocks(const TypeNode& node) {
  if (const auto* listed = std::get_if<Listed>(&node.body)) {
    const bool has_items = std::max(listed->blocklength, listed->blocklengths.max()) > 0;
    return has_items && listed->unit != 0 &&
           (listed->displacements.min() != 0 || listed->displacements.max() != 0);
  }
  const auto& strided = std::get<Strided>(node.body);
  const bool in_bytes = node.combiner == Combiner::hvector;
  return strided.count > 1 && node.given_stride != 0 &&
         (in_bytes || node_of(strided.type).extent != 0);
}

/// The rule by which some MPI gives this node other bounds, if its parts have the right ones.
std::optional<Rule> bounds_rule(const TypeNode& node) {
  using enum Combiner;
  if (node.combiner == structure) {
    return struct_rule(node);
  }
  if (node.combiner == named || node.combiner == resized || node.combiner == subarray ||
      node.combiner == darray) {
    return std::nullopt;
  }
  if (!node.summary.has_entries()) {
    return places_empty_blocks(node) ? std::optional(Rule::empty_parts_add_nothing) : std::nullopt;
  }
  if (node.summary.has_markers()) {
    return std::nullopt;
  }
  const TypeNode& part = node_of(element_type(node));
  const Wide from_parts = Wide{node.true_ub} - node.lb + (part.lb + part.extent - part.true_ub);
  if (from_parts == node.extent) {
    return std::nullopt;
  }
  return from_parts < node.extent ? Rule::every_constructor_pads : Rule::padding_is_no_entry;
}

bool steps_back_one_byte(const TypeNode& node) {
  const auto* strided = std::get_if<Strided>(&node.body);
  return strided != nullptr && strided->stride == -1 && node.summary.has_entries();
}

/// Adds the parts whose bounds show: in the bounds of `node`, or in where it puts data.
void add_parts_that_show(const TypeNode& node, std::unordered_set<const TypeNode*>& showing) {
  using enum Combiner;
  const bool shows = showing.contains(&node);
  if (node.combiner == structure) {
    for (const Member& member : std::get<Members>(node.body)) {
      if (member.count > (shows ? 0 : 1)) {
        showing.insert(&node_of(member.type));
      }
    }
    return;
  }
  if (node.combiner == named || node.combiner == resized) {
    return;
  }
  const auto* listed = std::get_if<Listed>(&node.body);
  const Count longest_block = listed != nullptr
                                  ? std::max(listed->blocklength, listed->blocklengths.max())
                                  : std::get<Strided>(node.body).blocklength;
  const bool in_extents = node.combiner == vector || node.combiner == indexed ||
                          node.combiner == indexed_block || node.combiner == subarray ||
                          node.combiner == darray;
  if (shows || in_extents || longest_block > 1) {
    showing.insert(&node_of(element_type(node)));
  }
}

std::string warning(Rule rule, const TypeNode& node) {
  constexpr std::size_t longest = 100;
  std::string text = notation_of(node);
  text.erase(0, text.rfind('\n') + 1);
  if (text.size() > longest) {
    text.replace(longest, std::string::npos, "...");
  }
  const std::string_view reason = disagreements[static_cast<std::size_t>(rule)];
  if (rule == Rule::minus_one_is_a_stride) {
    return fmt::format(
        "The MPIs disagree on {}: {}. Write hindexed_block({}, [0, -1, ...], T) instead.", text,
        reason, std::get<Strided>(node.body).blocklength);
  }
  return fmt::format("The MPIs disagree on {}: {}. Write resized(T, {}, {}) {}.", text, reason,
                     node.lb, node.extent,
                     rule == Rule::marker_types
                         ? "instead, with T the struct without them"
                         : "instead of this T, to get these bounds from all");
}

}  // namespace

std::vector<std::string> portability_warnings(const Type& type) {
  const std::vector<const TypeNode*> order = parts_first(usable_node(type));
  std::unordered_set<const TypeNode*> showing{order.back()};
  // Parts come later and overwrite, so that each rule is left with its innermost case.
  std::array<const TypeNode*, disagreements.size()> cases{};
  for (auto next = order.rbegin(); next != order.rend(); ++next) {
    const TypeNode& node = **next;
    const std::optional<Rule> rule = bounds_rule(node);
    if (rule && (rule == Rule::marker_types || showing.contains(&node))) {
      cases[static_cast<std::size_t>(*rule)] = &node;
    }
    if (steps_back_one_byte(node)) {
      cases[static_cast<std::size_t>(Rule::minus_one_is_a_stride)] = &node;
    }
    add_parts_that_show(node, showing);
  }
  std::vector<std::string> warnings;
  for (std::size_t rule = 0; rule < cases.size(); ++rule) {
    if (cases[rule] != nullptr) {
      warnings.push_back(warning(static_cast<Rule>(rule), *cases[rule]));
    }
  }
  return warnings;
}

}  // namespace weft::detail
