// Segments and cursors.

#include <memory>
#include <variant>

#include "c/arguments.hpp"
#include "weft/cursor.hpp"
#include "weft/error.hpp"
#include "weft/segments.hpp"

using namespace weft;
using namespace weft::c;

struct weft_cursor {
  std::variant<PackCursor, UnpackCursor> cursor;
  /// What the cursor and its copies reach a user's function through.
  std::shared_ptr<const weft_reduction> reduction;
};

namespace {

template <typename Handle>
auto& either_cursor(Handle* handle) {
  using Base = std::conditional_t<std::is_const_v<Handle>, const Cursor, Cursor>;
  return *std::visit([](Base& cursor) { return &cursor; }, required(handle, "cursor").cursor);
}

template <typename Direction>
Direction& cursor_for(weft_cursor* handle, const char* otherwise) {
  auto* cursor = std::get_if<Direction>(&required(handle, "cursor").cursor);
  if (cursor == nullptr) {
    throw Error(ErrorCode::invalid_argument, otherwise);
  }
  return *cursor;
}

std::span<iovec> segments_in(iovec* segments, std::size_t capacity) {
  return list_in(segments, static_cast<Count>(capacity), "segments", "capacity");
}

weft_segment_batch batch_out(SegmentBatch batch) { return {batch.segments, batch.bytes}; }

}  // namespace

weft_status weft_segment_count(const weft_type* type, weft_count count, weft_count* out) {
  return answer(out, [&] { return segment_count(type_in(type), count); });
}

weft_status weft_segment_position(const weft_type* type, weft_count count, weft_count index,
                                  weft_count* out) {
  return answer(out, [&] { return segment_position(type_in(type), count, index); });
}

weft_status weft_segments(const weft_type* type, weft_count count, weft_const_buffer memory,
                          weft_count position, iovec* segments, size_t capacity,
                          weft_count byte_budget, weft_segment_batch* out) {
  return answer(out, [&] {
    return batch_out(weft::segments(type_in(type), count, memory_in(memory, type_in(type), count),
                                    position, segments_in(segments, capacity), byte_budget));
  });
}

weft_status weft_cursor_for_pack(const weft_type* type, weft_count count, weft_const_buffer memory,
                                 const weft_representation* representation, weft_cursor** out) {
  return answer(out, [&] {
    PackCursor cursor(type_in(type), count, memory_in(memory, type_in(type), count),
                      representation_in(representation));
    return new weft_cursor{cursor, nullptr};
  });
}

weft_status weft_cursor_for_unpack(const weft_type* type, weft_count count, weft_buffer memory,
                                   const weft_reduction* reduction,
                                   const weft_representation* representation, weft_cursor** out) {
  return answer(out, [&] {
    const auto kept = reduction != nullptr ? std::make_shared<weft_reduction>(*reduction) : nullptr;
    UnpackCursor cursor(type_in(type), count, memory_in(memory, type_in(type), count),
                        reduction_in(kept.get()), representation_in(representation));
    return new weft_cursor{cursor, kept};
  });
}

weft_status weft_cursor_copy(const weft_cursor* cursor, weft_cursor** out) {
  return answer(out, [&] { return new weft_cursor(required(cursor, "cursor")); });
}

void weft_cursor_free(weft_cursor* cursor) { delete cursor; }

weft_status weft_cursor_remaining(const weft_cursor* cursor, weft_range* out) {
  return answer(out, [&] {
    const Cursor& place = either_cursor(cursor);
    return weft_range{place.position(), place.size()};
  });
}

weft_status weft_cursor_seek(weft_cursor* cursor, weft_count position) {
  return guarded([&] { either_cursor(cursor).seek(position); });
}

weft_status weft_cursor_pack(weft_cursor* cursor, void* fragment, weft_count size,
                             weft_count* moved) {
  return move_bytes(moved, [&] {
    return cursor_for<PackCursor>(cursor, "cursor was made for unpacking")
        .pack(bytes_in(fragment, size, "fragment", "size"));
  });
}

weft_status weft_cursor_unpack(weft_cursor* cursor, const void* fragment, weft_count size,
                               weft_count* moved) {
  return move_bytes(moved, [&] {
    return cursor_for<UnpackCursor>(cursor, "cursor was made for packing")
        .unpack(bytes_in(fragment, size, "fragment", "size"));
  });
}

weft_status weft_cursor_segments(weft_cursor* cursor, iovec* segments, size_t capacity,
                                 weft_count byte_budget, weft_segment_batch* out) {
  return answer(out, [&] {
    return batch_out(either_cursor(cursor).segments(segments_in(segments, capacity), byte_budget));
  });
}
