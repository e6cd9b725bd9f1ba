#include "layout/overlap.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "layout/stride_sums.hpp"

namespace weft::detail {
namespace {

/// How many runs an estimate may list and sort, beyond those in the description itself.
constexpr Count estimate_runs = Count{1} << 16;

/// The k from `least` to `most`, as a half-open range, for which `after < k * stride < before`.
ByteRange multiples_between(Count stride, Wide after, Wide before, Count least, Count most) {
  if (stride < 0) {
    return multiples_between(-stride, -before, -after, least, most);
  }
  if (stride == 0) {
    return {0, after < 0 && 0 < before ? 1 : 0};
  }
  const Wide first = std::clamp<Wide>(floor_divide(after, stride) + 1, least, Wide{most} + 1);
  const Wide end = std::clamp<Wide>(floor_divide(before - 1, stride) + 1, first, Wide{most} + 1);
  return {static_cast<Count>(first), static_cast<Count>(end)};
}

Overlap either(Overlap left, Overlap right) noexcept {
  if (left == Overlap::yes || right == Overlap::yes) {
    return Overlap::yes;
  }
  return left == Overlap::no ? right : left;
}

class OverlapSearch {
 public:
  OverlapSearch(const Layout& layout, bool exact, Count sortable_runs)
      : layout_(layout), exact_(exact), sortable_runs_(sortable_runs), known_(layout.nodes.size()) {
    for (const Node& node : layout.nodes) {
      sortable_runs_ += node.kind == NodeKind::repeat ? 0 : node.count;
    }
  }

  Overlap of(const Node& node) {
    if (node.kind == NodeKind::run) {
      return Overlap::no;
    }
    if (node.size > node.span()) {
      return Overlap::yes;
    }
    const Overlap judged = node.kind == NodeKind::repeat ? by_strides(node) : by_hulls(node);
    if (judged != Overlap::unknown) {
      return judged;
    }
    if (node.runs <= sortable_runs_) {
      // An estimate has one allowance for all its nodes, which keeps it linear.
      sortable_runs_ -= exact_ ? 0 : node.runs;
      return by_sorting(node) ? Overlap::yes : Overlap::no;
    }
    if (!exact_) {
      return Overlap::unknown;
    }
    const bool met = node.kind == NodeKind::repeat ? copies_meet(node) : entries_meet(node);
    return met ? Overlap::yes : Overlap::no;
  }

 private:
  struct Hull {
    Count low;
    Count high;
    Count entry;
  };

  Overlap of(NodeId id) {
    if (!known_[id]) {
      known_[id] = of(layout_.nodes[id]);
    }
    return *known_[id];
  }

  /// Nested repeats cannot collide if, in some order, each stride clears all the smaller ones.
  Overlap by_strides(const Node& node) {
    std::vector<std::pair<Count, Count>> loops;
    const Node* inner = &node;
    for (; inner->kind == NodeKind::repeat; inner = &layout_.nodes[inner->child]) {
      loops.emplace_back(std::abs(inner->stride), inner->count);
    }
    std::ranges::sort(loops);
    if (loops[0].first < (inner->kind == NodeKind::run ? inner->size : 1)) {
      return Overlap::yes;
    }
    Count span = inner->span();
    for (const auto& [stride, count] : loops) {
      if (stride < span) {
        const bool apart = std::abs(node.stride) >= layout_.nodes[node.child].span();
        return either(of(node.child), apart ? Overlap::no : Overlap::unknown);
      }
      span += (count - 1) * stride;
    }
    return of(inner->id);
  }

  [[nodiscard]] std::vector<Hull> sorted_hulls(const Node& node) const {
    std::vector<Hull> hulls;
    hulls.reserve(static_cast<std::size_t>(node.count));
    for (Count i = 0; i < node.count; ++i) {
      const Node entry = layout_.entry(node, i);
      const Count offset = layout_.entry_offset(node, i);
      hulls.push_back({offset + entry.low, offset + entry.high, i});
    }
    std::ranges::sort(hulls, {}, &Hull::low);
    return hulls;
  }

  Overlap by_hulls(const Node& node) {
    Overlap result = Overlap::no;
    Count reached = node.low;
    for (const Hull& hull : sorted_hulls(node)) {
      const Node entry = layout_.entry(node, hull.entry);
      result = either(result, entry.kind == NodeKind::run ? Overlap::no : of(entry.id));
      if (hull.low < reached) {
        result = either(result, node.runs == node.count ? Overlap::yes : Overlap::unknown);
      }
      reached = std::max(reached, hull.high);
    }
    return result;
  }

  [[nodiscard]] bool by_sorting(const Node& node) const {
    std::vector<ByteRange> runs;
    runs.reserve(static_cast<std::size_t>(node.runs));
    layout_.for_each_run(node, 0, {0, node.size}, [&](Count offset, Count size) {
      runs.push_back({offset, offset + size});
      return true;
    });
    std::ranges::sort(runs, {}, &ByteRange::first);
    return std::ranges::adjacent_find(runs, [](ByteRange left, ByteRange right) {
             return right.first < left.end;
           }) != runs.end();
  }

  // The searches below list no runs, so any size will do. They get only nodes whose entries do not
  // overlap within themselves, so no stride is 0.

  /// Whether two different copies of a repeat share a byte.
  [[nodiscard]] bool copies_meet(const Node& node) const {
    const Node& child = layout_.nodes[node.child];
    const Count near = std::min(node.count - 1, (child.span() - 1) / std::abs(node.stride));
    if (near > 0 && child.kind == NodeKind::repeat) {
      const Node& body = layout_.nodes[child.child];
      const StrideSums shifts({node.stride, 1, near},
                              {child.stride, 1 - child.count, child.count - 1}, -body.span(),
                              body.span());
      if (shifts.candidates() <= near) {
        return shifts.any([&](Wide shift) { return meet(body, body, shift); });
      }
    }
    for (Count k = 1; k <= near; ++k) {
      if (meet(child, child, k * node.stride)) {
        return true;
      }
    }
    return false;
  }

  /// Whether two different entries of any other node do.
  [[nodiscard]] bool entries_meet(const Node& node) const {
    const std::vector<Hull> hulls = sorted_hulls(node);
    for (auto left = hulls.begin(); left != hulls.end(); ++left) {
      for (auto right = left + 1; right != hulls.end() && right->low < left->high; ++right) {
        if (meet(layout_.entry(node, left->entry), layout_.entry(node, right->entry),
                 layout_.entry_offset(node, right->entry) -
                     layout_.entry_offset(node, left->entry))) {
          return true;
        }
      }
    }
    return false;
  }

  /// Whether `left` shares a byte with `right`, which starts `shift` bytes after it.
  [[nodiscard]] bool meet(const Node& left, const Node& right, Wide shift) const {
    if (shift + right.low >= left.high || shift + right.high <= left.low) {
      return false;
    }
    if (left.kind == NodeKind::run && right.kind == NodeKind::run) {
      return true;
    }
    if (left.kind == NodeKind::run || (right.kind != NodeKind::run && right.span() > left.span())) {
      return meet(right, left, -shift);
    }
    const ByteRange near = entries_near(layout_, left, shift + right.low, shift + right.high);
    if (left.kind == NodeKind::repeat && right.kind == NodeKind::repeat) {
      // Only the distance between two copies matters, and there may be few that are short enough.
      const Node& first = layout_.nodes[left.child];
      const Node& second = layout_.nodes[right.child];
      const StrideSums distances({left.stride, 1 - left.count, 0},
                                 {right.stride, 0, right.count - 1},
                                 first.low - shift - second.high, first.high - shift - second.low);
      if (left.stride == right.stride || distances.candidates() <= near.size()) {
        return distances.any([&](Wide distance) { return meet(first, second, shift + distance); });
      }
    }
    for (Count i = near.first; i < near.end; ++i) {
      if (meet(layout_.entry(left, i), right, shift - layout_.entry_offset(left, i))) {
        return true;
      }
    }
    return false;
  }

  const Layout& layout_;
  bool exact_;
  Count sortable_runs_;
  std::vector<std::optional<Overlap>> known_;
};

}  // namespace

ByteRange entries_near(const Layout& layout, const Node& node, Wide first, Wide end) noexcept {
  if (node.kind != NodeKind::repeat) {
    return {0, node.count};
  }
  const Node& child = layout.nodes[node.child];
  return multiples_between(node.stride, first - child.high, end - child.low, 0, node.count - 1);
}

Overlap estimate_overlap(const Layout& layout, const Node& node) {
  return OverlapSearch(layout, false, estimate_runs).of(node);
}

bool has_overlap(const Layout& layout, const Node& node, Count sortable_runs) {
  return OverlapSearch(layout, true, sortable_runs).of(node) == Overlap::yes;
}

}  // namespace weft::detail
