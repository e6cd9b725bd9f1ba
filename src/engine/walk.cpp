#include "engine/walk.hpp"

#include <algorithm>
#include <cstring>

namespace weft::detail {
namespace {

template <Direction Way>
void copy_run(Address memory, ByteRange range, Address packed) noexcept {
  const auto [target, source] = sides<Address>(Way, memory + range.first, packed);
  std::memcpy(reinterpret_cast<void*>(target), reinterpret_cast<const void*>(source),
              static_cast<std::size_t>(range.size()));
}

template <Direction Way>
void walk_entry(const Layout& layout, const Step& step, Count index, Address memory,
                ByteRange range, Address packed) noexcept {
  memory += layout.entry_offset(step.node, index);
  if (step.node.kind == NodeKind::ragged) {
    copy_run<Way>(memory, range, packed);
  } else {
    walk<Way>(layout, step.parts == nullptr ? *step.child : *step.parts[index], memory, range,
              packed);
  }
}

}  // namespace

template <Direction Way>
void walk(const Layout& layout, const Step& step, Address memory, ByteRange range,
          Address packed) noexcept {
  const Node& node = step.node;
  if (node.kind == NodeKind::run) {
    copy_run<Way>(memory, range, packed);
    return;
  }
  packed -= range.first;
  Count first = range.first == 0 ? 0 : layout.entry_at(node, range.first);
  if (const Count start = layout.entry_start(node, first); start < range.first) {
    const Count end = std::min(range.end, layout.entry_start(node, first + 1));
    walk_entry<Way>(layout, step, first, memory, {range.first - start, end - start},
                    packed + range.first);
    if (end == range.end) {
      return;
    }
    ++first;
  }
  const Count last = layout.entry_at(node, range.end);
  if (last > first) {
    const Count offset = node.kind == NodeKind::repeat ? first * node.stride : 0;
    run(*step.methods[Way].routine, Way, memory + offset, packed + layout.entry_start(node, first),
        first, last - first);
  }
  if (const Count start = layout.entry_start(node, last); start < range.end) {
    walk_entry<Way>(layout, step, last, memory, {0, range.end - start}, packed + start);
  }
}

template void walk<packing>(const Layout&, const Step&, Address, ByteRange, Address) noexcept;
template void walk<unpacking>(const Layout&, const Step&, Address, ByteRange, Address) noexcept;

}  // namespace weft::detail
