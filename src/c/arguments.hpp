#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "weft/buffer.hpp"
#include "weft/c_handle.hpp"
#include "weft/op.hpp"
#include "weft/representation.hpp"

struct weft_type {
  weft::Type type;
};

// From C's arguments to C++'s and back. Each takes the argument's name, for the error.
namespace weft::c {

using detail::guarded;

[[noreturn]] void fail_null(const char* argument);
[[noreturn]] void fail_value(const char* argument, Count value, const char* expected);

template <typename T>
T& required(T* pointer, const char* argument) {
  if (pointer == nullptr) {
    fail_null(argument);
  }
  return *pointer;
}

inline const Type& type_in(const weft_type* handle, const char* argument = "type") {
  return required(handle, argument).type;
}

inline std::string_view text_in(const char* text, const char* argument) {
  return &required(text, argument);
}

template <typename T>
std::span<T> list_in(T* data, Count size, const char* argument, const char* size_argument) {
  if (size < 0) {
    fail_value(size_argument, size, "0 or more");
  }
  return {size > 0 ? &required(data, argument) : nullptr, static_cast<std::size_t>(size)};
}

template <typename Enum>
Enum enum_in(int number, Enum last, const char* argument) {
  if (number < 0 || number > static_cast<int>(last)) {
    fail_value(argument, number, "one of its constants");
  }
  return static_cast<Enum>(number);
}

inline Op op_in(weft_op op) { return enum_in(op, Op::no_op, "op"); }

inline Predefined predefined_in(weft_predefined number, const char* argument) {
  return enum_in(number, predefined_table().back().id, argument);
}

/// The memory of `count` items of `type`. It may be NULL if they hold no data.
ConstBuffer memory_in(weft_const_buffer memory, const Type& type, Count count,
                      const char* argument = "memory");
Buffer memory_in(weft_buffer memory, const Type& type, Count count,
                 const char* argument = "memory");

template <typename Void>
BasicBuffer<Void> bytes_in(Void* data, Count size, const char* argument,
                           const char* size_argument) {
  list_in(static_cast<const std::byte*>(data), size, argument, size_argument);
  return {data, size};
}

std::optional<Representation> representation_in(const weft_representation* representation);

/// Replaces for NULL. A user's function is called through `*reduction`, which must stay alive.
Reduction reduction_in(const weft_reduction* reduction);

/// A copy for weft_free, with a zero byte after it.
char* bytes_out(std::string_view bytes);

template <typename Out, typename T>
Out or_undefined(const std::optional<T>& value) {
  return value ? static_cast<Out>(*value) : Out{WEFT_UNDEFINED};
}

/// The body of a C function with one result. A Type becomes a handle, and a string a copy.
template <typename Out, typename Body>
weft_status answer(Out* out, Body&& body) noexcept {
  return guarded([&] {
    Out& result = required(out, "out");
    if constexpr (std::is_same_v<Out, weft_type*>) {
      result = to_handle(body());
    } else if constexpr (std::is_same_v<Out, char*>) {
      result = bytes_out(body());
    } else {
      result = body();
    }
  });
}

/// The body of a C function that returns how many bytes it moved, if the caller wants to know.
template <typename Body>
weft_status move_bytes(weft_count* moved, Body&& body) noexcept {
  return guarded([&] {
    const Count bytes = body();
    if (moved != nullptr) {
      *moved = bytes;
    }
  });
}

}  // namespace weft::c
