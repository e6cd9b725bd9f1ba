#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <limits>
#include <type_traits>

#include "weft/predefined.hpp"

// The two tables, for code that needs them at compile time.
namespace weft::detail {
namespace tables {

inline constexpr int long_double_digits = std::numeric_limits<long double>::digits;
inline constexpr bool has_x87 = long_double_digits == 64 && sizeof(long double) == 16;

constexpr auto make_primitives() {
  using enum Primitive;
  using Class = PrimitiveClass;
  return std::to_array<PrimitiveInfo>({
      {int1, "int1", 1, 1, Class::signed_integer, true},
      {int2, "int2", 2, 2, Class::signed_integer, true},
      {int4, "int4", 4, 4, Class::signed_integer, true},
      {int8, "int8", 8, 8, Class::signed_integer, true},
      {int16, "int16", 16, 16, Class::signed_integer, true},
      {uint1, "uint1", 1, 1, Class::unsigned_integer, true},
      {uint2, "uint2", 2, 2, Class::unsigned_integer, true},
      {uint4, "uint4", 4, 4, Class::unsigned_integer, true},
      {uint8, "uint8", 8, 8, Class::unsigned_integer, true},
      {uint16, "uint16", 16, 16, Class::unsigned_integer, true},
      {float2, "float2", 2, 2, Class::real, true},
      {float4, "float4", 4, 4, Class::real, true},
      {float8, "float8", 8, 8, Class::real, true},
      {float16, "float16", 16, 16, Class::real, true},
      {float_x87, "float_x87", 16, 16, Class::real, has_x87},
      {complex4, "complex4", 4, 2, Class::complex, true},
      {complex8, "complex8", 8, 4, Class::complex, true},
      {complex16, "complex16", 16, 8, Class::complex, true},
      {complex32, "complex32", 32, 16, Class::complex, true},
      {complex_x87, "complex_x87", 32, 16, Class::complex, has_x87},
      {boolean, "bool", sizeof(bool), alignof(bool), Class::boolean, true},
      {wchar, "wchar", sizeof(wchar_t), alignof(wchar_t), Class::character, true},
  });
}

inline constexpr auto primitives = make_primitives();

template <typename T>
inline constexpr auto integer_of = static_cast<Primitive>(
    static_cast<int>(std::is_signed_v<T> ? Primitive::int1 : Primitive::uint1) +
    std::countr_zero(sizeof(T)));

// A long double in any other format, such as POWER's pair of doubles, counts as x87, which such a
// platform lacks.
inline constexpr Primitive long_real = long_double_digits == 53    ? Primitive::float8
                                       : long_double_digits == 113 ? Primitive::float16
                                                                   : Primitive::float_x87;
inline constexpr Primitive long_complex = long_double_digits == 53    ? Primitive::complex16
                                          : long_double_digits == 113 ? Primitive::complex32
                                                                      : Primitive::complex_x87;

/// Fills the second table, in which a pair is worked out from the rows of its elements.
struct PredefinedRows {
  static constexpr Predefined none = Predefined::datatype_null;
  std::array<PredefinedInfo, static_cast<std::size_t>(Predefined::two_double_complex) + 1> rows{};

  constexpr PredefinedInfo& row(Predefined id) { return rows[static_cast<std::size_t>(id)]; }

  constexpr void dataless(Predefined id, std::string_view name, TypeClass kind) {
    row(id) = {id, name, 0, 1, 0, Language::any, kind, {}, none, none, 0, id != none};
  }

  constexpr void basic(Predefined id, std::string_view name, Language language, TypeClass kind,
                       Primitive primitive, Count external32_size) {
    const PrimitiveInfo& machine = primitives[static_cast<std::size_t>(primitive)];
    row(id) = {id,
               name,
               machine.size,
               machine.alignment,
               external32_size,
               language,
               kind,
               primitive,
               none,
               none,
               0,
               machine.available};
  }

  constexpr void pair(Predefined id, std::string_view name, Predefined value, Predefined index) {
    const PredefinedInfo first = row(value);
    const PredefinedInfo second = row(index);
    const Count displacement = (first.size + second.alignment - 1) & -second.alignment;
    row(id) = {id,
               name,
               first.size + second.size,
               std::max(first.alignment, second.alignment),
               first.external32_size + second.external32_size,
               first.language,
               TypeClass::pair,
               {},
               value,
               index,
               displacement,
               first.available};
  }
};

// Fortran's default kinds are those of gfortran, ifx and flang without promotion flags.
constexpr auto make_predefined() {
  using enum Predefined;
  using enum Language;
  using Class = TypeClass;
  using P = Primitive;
  PredefinedRows t;
  t.dataless(datatype_null, "datatype_null", Class::null);
  t.dataless(lb, "lb", Class::marker);
  t.dataless(ub, "ub", Class::marker);
  t.basic(byte, "byte", any, Class::byte, P::uint1, 1);
  t.basic(packed, "packed", any, Class::packed, P::uint1, 1);
  t.basic(aint, "aint", any, Class::multi_language, integer_of<std::ptrdiff_t>, 8);
  t.basic(offset, "offset", any, Class::multi_language, P::int8, 8);
  t.basic(count, "count", any, Class::multi_language, P::int8, 8);
  t.basic(char_, "char", c, Class::character, integer_of<char>, 1);
  t.basic(signed_char, "signed_char", c, Class::c_integer, P::int1, 1);
  t.basic(unsigned_char, "unsigned_char", c, Class::c_integer, P::uint1, 1);
  t.basic(wchar, "wchar", c, Class::character, P::wchar, 2);
  t.basic(short_, "short", c, Class::c_integer, integer_of<short>, 2);
  t.basic(unsigned_short, "unsigned_short", c, Class::c_integer, integer_of<unsigned short>, 2);
  t.basic(int_, "int", c, Class::c_integer, integer_of<int>, 4);
  t.basic(unsigned_, "unsigned", c, Class::c_integer, integer_of<unsigned>, 4);
  t.basic(long_, "long", c, Class::c_integer, integer_of<long>, 4);
  t.basic(unsigned_long, "unsigned_long", c, Class::c_integer, integer_of<unsigned long>, 4);
  t.basic(long_long, "long_long", c, Class::c_integer, P::int8, 8);
  t.basic(unsigned_long_long, "unsigned_long_long", c, Class::c_integer, P::uint8, 8);
  t.basic(int8_t, "int8_t", c, Class::c_integer, P::int1, 1);
  t.basic(int16_t, "int16_t", c, Class::c_integer, P::int2, 2);
  t.basic(int32_t, "int32_t", c, Class::c_integer, P::int4, 4);
  t.basic(int64_t, "int64_t", c, Class::c_integer, P::int8, 8);
  t.basic(int128_t, "int128_t", c, Class::c_integer, P::int16, 16);
  t.basic(uint8_t, "uint8_t", c, Class::c_integer, P::uint1, 1);
  t.basic(uint16_t, "uint16_t", c, Class::c_integer, P::uint2, 2);
  t.basic(uint32_t, "uint32_t", c, Class::c_integer, P::uint4, 4);
  t.basic(uint64_t, "uint64_t", c, Class::c_integer, P::uint8, 8);
  t.basic(uint128_t, "uint128_t", c, Class::c_integer, P::uint16, 16);
  t.basic(short_float, "short_float", c, Class::floating_point, P::float2, 2);
  t.basic(float_, "float", c, Class::floating_point, P::float4, 4);
  t.basic(double_, "double", c, Class::floating_point, P::float8, 8);
  t.basic(long_double, "long_double", c, Class::floating_point, long_real, 16);
  t.basic(c_bool, "c_bool", c, Class::logical, P::boolean, 1);
  t.basic(c_short_float_complex, "c_short_float_complex", c, Class::complex, P::complex4, 4);
  t.basic(c_float_complex, "c_float_complex", c, Class::complex, P::complex8, 8);
  t.basic(c_double_complex, "c_double_complex", c, Class::complex, P::complex16, 16);
  t.basic(c_long_double_complex, "c_long_double_complex", c, Class::complex, long_complex, 32);
  t.basic(cxx_bool, "cxx_bool", cxx, Class::logical, P::boolean, 1);
  t.basic(cxx_short_float_complex, "cxx_short_float_complex", cxx, Class::complex, P::complex4, 4);
  t.basic(cxx_float_complex, "cxx_float_complex", cxx, Class::complex, P::complex8, 8);
  t.basic(cxx_double_complex, "cxx_double_complex", cxx, Class::complex, P::complex16, 16);
  t.basic(cxx_long_double_complex, "cxx_long_double_complex", cxx, Class::complex, long_complex,
          32);
  t.basic(character, "character", fortran, Class::character, P::uint1, 1);
  t.basic(logical, "logical", fortran, Class::logical, P::uint4, 4);
  t.basic(integer, "integer", fortran, Class::fortran_integer, P::int4, 4);
  t.basic(real, "real", fortran, Class::floating_point, P::float4, 4);
  t.basic(double_precision, "double_precision", fortran, Class::floating_point, P::float8, 8);
  t.basic(complex, "complex", fortran, Class::complex, P::complex8, 8);
  t.basic(double_complex, "double_complex", fortran, Class::complex, P::complex16, 16);
  t.basic(logical1, "logical1", fortran, Class::logical, P::uint1, 1);
  t.basic(logical2, "logical2", fortran, Class::logical, P::uint2, 2);
  t.basic(logical4, "logical4", fortran, Class::logical, P::uint4, 4);
  t.basic(logical8, "logical8", fortran, Class::logical, P::uint8, 8);
  t.basic(logical16, "logical16", fortran, Class::logical, P::uint16, 16);
  t.basic(integer1, "integer1", fortran, Class::fortran_integer, P::int1, 1);
  t.basic(integer2, "integer2", fortran, Class::fortran_integer, P::int2, 2);
  t.basic(integer4, "integer4", fortran, Class::fortran_integer, P::int4, 4);
  t.basic(integer8, "integer8", fortran, Class::fortran_integer, P::int8, 8);
  t.basic(integer16, "integer16", fortran, Class::fortran_integer, P::int16, 16);
  t.basic(real2, "real2", fortran, Class::floating_point, P::float2, 2);
  t.basic(real4, "real4", fortran, Class::floating_point, P::float4, 4);
  t.basic(real8, "real8", fortran, Class::floating_point, P::float8, 8);
  t.basic(real16, "real16", fortran, Class::floating_point, P::float16, 16);
  t.basic(complex4, "complex4", fortran, Class::complex, P::complex4, 4);
  t.basic(complex8, "complex8", fortran, Class::complex, P::complex8, 8);
  t.basic(complex16, "complex16", fortran, Class::complex, P::complex16, 16);
  t.basic(complex32, "complex32", fortran, Class::complex, P::complex32, 32);
  t.pair(float_int, "float_int", float_, int_);
  t.pair(double_int, "double_int", double_, int_);
  t.pair(long_int, "long_int", long_, int_);
  t.pair(two_int, "2int", int_, int_);
  t.pair(short_int, "short_int", short_, int_);
  t.pair(long_double_int, "long_double_int", long_double, int_);
  t.pair(two_real, "2real", real, real);
  t.pair(two_double_precision, "2double_precision", double_precision, double_precision);
  t.pair(two_integer, "2integer", integer, integer);
  t.pair(two_complex, "2complex", complex, complex);
  t.pair(two_double_complex, "2double_complex", double_complex, double_complex);
  return t.rows;
}

}  // namespace tables

inline constexpr const auto& primitive_rows = tables::primitives;
inline constexpr auto predefined_rows = tables::make_predefined();

}  // namespace weft::detail
