#include "weft/cursor.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include "engine/convert.hpp"
#include "engine/trace.hpp"
#include "type/fail.hpp"

namespace weft {
namespace detail {

struct CursorState {
  CursorState(const Type& type, Count count, const ConstBuffer& memory, const Reduction* reduction,
              const std::optional<Representation>& representation)
      : items(type, count, memory),
        reducer(reduction != nullptr ? Reducer(items.node(), *reduction) : Reducer()),
        unpacks(reduction != nullptr),
        size(items.size()) {
    if (representation) {
      size = converter.emplace(items.node(), count, *representation).size();
      converter->prepare(items, unpacks ? unpacking : packing);
    }
  }

  /// The bytes of the stream that go with `fragment`, and where it holds them.
  template <typename Void>
  [[nodiscard]] std::pair<ByteRange, std::byte*> next(const BasicBuffer<Void>& fragment) const {
    const Count base = fragment.base();
    if (base < 0 || base > fragment.size()) {
      fail(ErrorCode::invalid_argument, "the fragment has {} bytes, but its base is {}",
           fragment.size(), base);
    }
    const Count length = std::min(size - position, fragment.size() - base);
    if (fragment.data() == nullptr && length > 0) {
      fail(ErrorCode::invalid_argument, "the fragment is null, but its size is {}",
           fragment.size());
    }
    return {{position, position + length}, reinterpret_cast<std::byte*>(origin_of(fragment))};
  }

  [[nodiscard]] ByteRange value_split_at(Count at) const noexcept {
    return converter ? converter->value_split_at(at, reducer) : reducer.value_split_at(at);
  }

  void unpack(ByteRange range, const std::byte* packed) const noexcept {
    if (converter) {
      converter->unpack(items, range, packed, reducer);
    } else {
      reducer.unpack(items, range, packed);
    }
  }

  /// Adds `length` bytes to the carried value, and unpacks it once it is whole.
  void carry(const std::byte* bytes, Count length) noexcept {
    std::memcpy(&carried[position - split.first], bytes, length);
    position += length;
    if (position == split.end) {
      unpack(std::exchange(split, {}), carried.data());
    }
  }

  Items items;
  Reducer reducer;
  std::optional<Converter> converter;
  bool unpacks;
  Count size;
  Count position = 0;
  ByteRange split;  ///< The value whose bytes up to `position` are carried, or an empty range.
  std::array<std::byte, largest_value> carried;
};

}  // namespace detail

using detail::CursorState;
using detail::Trace;

Cursor::Cursor(const Type& type, Count count, const ConstBuffer& memory, const Reduction* unpacking,
               const std::optional<Representation>& representation)
    : type_(type) {
  static_assert(sizeof(CursorState) <= sizeof(state_) && std::is_trivially_copyable_v<CursorState>);
  new (state_.data()) CursorState(type_, count, memory, unpacking, representation);
}

CursorState& Cursor::state() noexcept {
  return *std::launder(reinterpret_cast<CursorState*>(state_.data()));
}

const CursorState& Cursor::state() const noexcept {
  return *std::launder(reinterpret_cast<const CursorState*>(state_.data()));
}

Count Cursor::size() const noexcept { return state().size; }

Count Cursor::position() const noexcept { return state().position; }

void Cursor::seek(Count position) {
  CursorState& self = state();
  if (position < 0 || position > self.size) {
    detail::fail(ErrorCode::invalid_argument, "position is {}, but the packed stream has {} bytes",
                 position, self.size);
  }
  if (position != self.position) {
    const ByteRange value = self.unpacks ? self.value_split_at(position) : ByteRange{};
    if (value.size() > 0) {
      detail::fail(ErrorCode::invalid_argument,
                   "position is {}, inside the value at packed bytes {}:{}, which is needed whole",
                   position, value.first, value.end);
    }
    self.split = {};
  }
  if (tracing(Trace::position)) {
    trace(Trace::position, "cursor seeks from {} to {} of {}", self.position, position, self.size);
  }
  self.position = position;
}

SegmentBatch Cursor::segments(std::span<iovec> out, Count byte_budget) {
  CursorState& self = state();
  if (self.converter || !self.reducer.is(Op::replace)) {
    detail::fail(ErrorCode::invalid_argument, "a cursor with a {} cannot list segments",
                 self.converter ? "representation" : "reduction");
  }
  const SegmentBatch batch =
      weft::segments(type_, self.items.count(), reinterpret_cast<const void*>(self.items.origin()),
                     self.position, out, byte_budget);
  if (tracing(Trace::position)) {
    trace(Trace::position, "cursor lists {} segments from {} to {} of {}", batch.segments,
          self.position, self.position + batch.bytes, self.size);
  }
  self.position += batch.bytes;
  return batch;
}

Count PackCursor::pack(const Buffer& fragment) {
  CursorState& self = state();
  const auto [range, packed] = self.next(fragment);
  if (tracing(Trace::pack)) {
    trace(Trace::pack, "cursor, bytes {}:{} of {}", range.first, range.end, self.size);
  }
  if (self.converter) {
    self.converter->pack(self.items, range, packed);
  } else {
    self.items.gather(range, packed);
  }
  self.position = range.end;
  return range.size();
}

Count UnpackCursor::unpack(const ConstBuffer& fragment) {
  CursorState& self = state();
  const auto [range, packed] = self.next(fragment);
  if (tracing(Trace::unpack)) {
    trace(Trace::unpack, "cursor, bytes {}:{} of {}, by {}", range.first, range.end, self.size,
          self.reducer.name());
  }
  if (!self.converter && self.reducer.is(Op::replace)) {
    self.items.scatter(range, packed);
    self.position = range.end;
  } else if (self.split.size() > 0 && range.size() > 0) {
    self.carry(packed, std::min(self.split.end, range.end) - range.first);
  }
  if (self.position < range.end) {
    const ByteRange last = self.value_split_at(range.end);
    const Count whole_end = last.size() > 0 ? last.first : range.end;
    self.unpack({self.position, whole_end}, packed + (self.position - range.first));
    self.position = whole_end;
    if (last.size() > 0) {
      self.split = last;
      self.carry(packed + (whole_end - range.first), range.end - whole_end);
    }
  }
  return range.size();
}

}  // namespace weft
