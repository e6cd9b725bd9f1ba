#pragma once

#include <sys/uio.h>

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>

#include "weft/buffer.hpp"
#include "weft/count.hpp"
#include "weft/export.h"
#include "weft/op.hpp"
#include "weft/representation.hpp"
#include "weft/segments.hpp"
#include "weft/type.hpp"

namespace weft {

namespace detail {
struct CursorState;
}

/// A place in the packed stream of `count` items, for moving it in fragments of any size. It keeps
/// its type alive and owns no other memory. A copy goes on independently from the same place.
/// A call that throws has changed neither the cursor nor a buffer.
class WEFT_API Cursor {
 public:
  /// The length of the packed stream.
  [[nodiscard]] Count size() const noexcept;
  [[nodiscard]] Count position() const noexcept;
  [[nodiscard]] Count remaining() const noexcept { return size() - position(); }
  [[nodiscard]] bool done() const noexcept { return remaining() == 0; }

  /// Goes to any byte from 0 to `size()`. An UnpackCursor that needs whole values, because it
  /// reduces or converts them, refuses a byte inside one, and drops the part that it has carried.
  void seek(Count position);

  /// Lists the next segments of memory and moves past them. Not with a reduction or a
  /// representation, which need the data to pass through the cursor.
  SegmentBatch segments(std::span<iovec> out,
                        Count byte_budget = std::numeric_limits<Count>::max());

 protected:
  Cursor(const Type& type, Count count, const ConstBuffer& memory, const Reduction* unpacking,
         const std::optional<Representation>& representation);
  Cursor(const Cursor&) = default;
  Cursor& operator=(const Cursor&) = default;
  ~Cursor() = default;

  [[nodiscard]] detail::CursorState& state() noexcept;
  [[nodiscard]] const detail::CursorState& state() const noexcept;

 private:
  Type type_;
  alignas(std::max_align_t) std::array<std::byte, 496> state_;
};

class WEFT_API PackCursor : public Cursor {
 public:
  PackCursor(const Type& type, Count count, const ConstBuffer& memory,
             const std::optional<Representation>& representation = {})
      : Cursor(type, count, memory, nullptr, representation) {}

  /// Fills `fragment`, or as much of it as remains, and returns the bytes written.
  Count pack(const Buffer& fragment);
};

class WEFT_API UnpackCursor : public Cursor {
 public:
  UnpackCursor(const Type& type, Count count, const Buffer& memory,
               const Reduction& reduction = Op::replace,
               const std::optional<Representation>& representation = {})
      : Cursor(type, count, memory, &reduction, representation) {}

  /// Takes `fragment`, or as much of it as remains, and returns the bytes taken. If it ends inside
  /// a value that is needed whole, the cursor carries those bytes until the rest arrives.
  Count unpack(const ConstBuffer& fragment);
};

}  // namespace weft
