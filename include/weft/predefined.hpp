#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "weft/count.hpp"
#include "weft/export.h"

namespace weft {

/// What the machine computes with. The number in a name is the size in bytes.
/// `float_x87` is the 80-bit format in 16 bytes; `float16` is IEEE binary128.
enum class Primitive : std::uint8_t {
  // clang-format off
  int1, int2, int4, int8, int16,
  uint1, uint2, uint4, uint8, uint16,
  float2, float4, float8, float16, float_x87,
  complex4, complex8, complex16, complex32, complex_x87,
  boolean, wchar,
  // clang-format on
};

enum class PrimitiveClass : std::uint8_t {
  signed_integer,
  unsigned_integer,
  real,
  complex,
  boolean,
  character,
};

struct PrimitiveInfo {
  Primitive id;
  std::string_view name;
  Count size;
  Count alignment;
  PrimitiveClass kind;
  bool available;  ///< False if this platform lacks it.
};

/// MPI's predefined types. A C++ keyword gains an underscore, and a leading 2 is spelt out.
/// The numbers are stable: new names go at the end.
enum class Predefined : std::uint8_t {
  // clang-format off
  datatype_null, lb, ub, byte, packed, aint, offset, count,
  char_, signed_char, unsigned_char, wchar, short_, unsigned_short, int_, unsigned_, long_,
  unsigned_long, long_long, unsigned_long_long,
  int8_t, int16_t, int32_t, int64_t, int128_t, uint8_t, uint16_t, uint32_t, uint64_t, uint128_t,
  short_float, float_, double_, long_double, c_bool,
  c_short_float_complex, c_float_complex, c_double_complex, c_long_double_complex,
  cxx_bool, cxx_short_float_complex, cxx_float_complex, cxx_double_complex, cxx_long_double_complex,
  character, logical, integer, real, double_precision, complex, double_complex,
  logical1, logical2, logical4, logical8, logical16,
  integer1, integer2, integer4, integer8, integer16,
  real2, real4, real8, real16, complex4, complex8, complex16, complex32,
  float_int, double_int, long_int, two_int, short_int, long_double_int,
  two_real, two_double_precision, two_integer, two_complex, two_double_complex,
  // clang-format on
};

enum class Language : std::uint8_t { any, c, cxx, fortran };

/// MPI's groups of types, which decide the reductions that a type allows.
enum class TypeClass : std::uint8_t {
  c_integer,
  fortran_integer,
  multi_language,  ///< aint, offset and count
  floating_point,
  complex,
  logical,
  byte,
  pair,       ///< A value and an index, for minloc and maxloc.
  character,  ///< char, wchar and character
  packed,
  marker,
  null,
};

struct PredefinedInfo {
  Predefined id;
  std::string_view name;  ///< As the notation writes it: "double", "2int".
  Count size;
  Count alignment;
  Count external32_size;
  Language language;
  TypeClass kind;
  std::optional<Primitive> primitive;  ///< None for pairs, markers and the null type.
  Predefined value;                    ///< A pair's first element, or else datatype_null.
  Predefined index;                    ///< A pair's second element, or else datatype_null.
  Count index_displacement;
  bool available;  ///< False for the null type and for those that this platform lacks.
};

/// Both tables are constant data, in the order of their enum.
WEFT_API std::span<const PrimitiveInfo> primitive_table() noexcept;
WEFT_API std::span<const PredefinedInfo> predefined_table() noexcept;
WEFT_API const PrimitiveInfo& info(Primitive primitive);
WEFT_API const PredefinedInfo& info(Predefined predefined);

/// Letter case is free, the MPI_ prefix is optional, and MPI's synonyms work.
WEFT_API std::optional<Predefined> find_predefined(std::string_view name) noexcept;

}  // namespace weft
