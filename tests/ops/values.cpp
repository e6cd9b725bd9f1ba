#include "values.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>

namespace weft::test {
namespace {

#if defined(__x86_64__)
using Half = _Float16;
using Quad = __float128;
#else
using Half = __fp16;
using Quad = long double;
#endif
using Wide = __uint128_t;

constexpr bool has_x87 = std::numeric_limits<long double>::digits == 64;

template <typename T>
T get(const std::byte* from, Count size = sizeof(T)) {
  T value{};
  std::memcpy(&value, from, size);
  return value;
}

template <typename T>
void put(std::byte* to, const T& value) {
  std::memcpy(to, &value, has_x87 && std::is_same_v<T, long double> ? 10 : sizeof(T));
}

const PrimitiveInfo& primitive_of(const Entry& entry) { return info(*info(entry.type).primitive); }

bool is_float(const Entry& entry) {
  const PrimitiveClass kind = primitive_of(entry).kind;
  return kind == PrimitiveClass::real || kind == PrimitiveClass::complex;
}

Count scalars_in(const Entry& entry) {
  return primitive_of(entry).kind == PrimitiveClass::complex ? 2 : 1;
}

bool is_one_of(const Entry& entry, std::initializer_list<Predefined> types) {
  return std::ranges::find(types, entry.type) != types.end();
}

bool is_long_double(const Entry& entry) {
  using enum Predefined;
  return is_one_of(entry, {long_double, c_long_double_complex, cxx_long_double_complex});
}

// Calls `body` with the type that a float is stored in and the one that it is computed in.
template <typename Body>
void with_float_type(const Entry& entry, Body body) {
  using std::type_identity;
  const Count size = entry.size / scalars_in(entry);
  if (is_long_double(entry)) {
    body(type_identity<long double>{}, 0.0L);
  } else if (size == 2) {
    body(type_identity<Half>{}, 0.0F);
  } else if (size == 4) {
    body(type_identity<float>{}, 0.0F);
  } else if (size == 8) {
    body(type_identity<double>{}, 0.0);
  } else {
    body(type_identity<Quad>{}, Quad{});
  }
}

// Signed values are extended, and then shifted so that they compare as unsigned ones.
Wide rank_of(const Entry& entry, const std::byte* value) {
  const bool is_signed = primitive_of(entry).kind == PrimitiveClass::signed_integer;
  return get<Wide>(value, entry.size) ^ (is_signed ? Wide{1} << (8 * entry.size - 1) : 0);
}

bool less(const Entry& entry, const std::byte* left, const std::byte* right) {
  if (!is_float(entry)) {
    return rank_of(entry, left) < rank_of(entry, right);
  }
  bool result = false;
  with_float_type(entry, [&]<typename T>(std::type_identity<T>, auto) {
    result = get<T>(left) < get<T>(right);
  });
  return result;
}

Wide combine_integers(Op op, Wide a, Wide b) {
  switch (op) {
    case Op::sum:
      return a + b;
    case Op::prod:
      return a * b;
    case Op::land:
      return a != 0 && b != 0 ? 1 : 0;
    case Op::lor:
      return a != 0 || b != 0 ? 1 : 0;
    case Op::lxor:
      return (a != 0) != (b != 0) ? 1 : 0;
    case Op::band:
      return a & b;
    case Op::bor:
      return a | b;
    default:
      return a ^ b;
  }
}

void combine_floats(const Entry& entry, Op op, const std::byte* in, std::byte* inout) {
  with_float_type(entry, [&]<typename T, typename Exact>(std::type_identity<T>, Exact) {
    const auto a = static_cast<Exact>(get<T>(in));
    const auto c = static_cast<Exact>(get<T>(inout));
    if (scalars_in(entry) == 1) {
      put(inout, static_cast<T>(op == Op::sum ? a + c : a * c));
      return;
    }
    const auto b = static_cast<Exact>(get<T>(in + sizeof(T)));
    const auto d = static_cast<Exact>(get<T>(inout + sizeof(T)));
    // Volatile, so that the compiler rounds each product.
    const volatile Exact ac = a * c, bd = b * d, ad = a * d, bc = b * c;
    put(inout, static_cast<T>(op == Op::sum ? a + c : ac - bd));
    put(inout + sizeof(T), static_cast<T>(op == Op::sum ? b + d : ad + bc));
  });
}

void random_integer(Random& random, const Entry& entry, Count fitting_size, std::byte* to) {
  const Count bits = 8 * std::min(entry.size, fitting_size);
  const Wide top = Wide{1} << (bits - 1);
  const Wide any = Wide{random.bits()} << 64U | random.bits();
  Wide value = random.pick<Wide>({0, 0, 1, 2, top, top - 1, ~Wide{0}, any, any, any, any});
  value &= primitive_of(entry).kind == PrimitiveClass::boolean ? 1 : top | (top - 1);
  if (primitive_of(entry).kind == PrimitiveClass::signed_integer) {
    value = (value ^ top) - top;
  }
  std::memcpy(to, &value, entry.size);
}

void encode_long_double(const std::byte* from, LongDouble format, std::byte* to) {
  const auto value = get<long double>(from);
  if (format == LongDouble::binary64) {
    put(to, static_cast<double>(value));
  } else if (format == LongDouble::binary128) {
    put(to, static_cast<Quad>(value));
  } else {
    put(to, value);
  }
}

}  // namespace

Stream random_values(Random& random, const Typemap& typemap, const Representation& fitting) {
  Stream stream(typemap.size);
  std::byte* next = stream.data();
  for (const Entry& entry : typemap.entries) {
    if (!is_float(entry)) {
      random_integer(random, entry, encoded_size(entry, fitting), next);
      next += entry.size;
      continue;
    }
    for (Count scalar = 0; scalar < scalars_in(entry); ++scalar) {
      const auto whole = static_cast<double>(random.between(-2, 2));
      const double value =
          random.percent(40) ? whole : whole + 1e3 / static_cast<double>(random.between(99, 99999));
      with_float_type(entry, [&]<typename T>(std::type_identity<T>, auto) {
        put(next, static_cast<T>(value));
        next += sizeof(T);
      });
    }
  }
  return stream;
}

Representation random_representation(Random& random) {
  if (random.percent(40)) {
    return external32;
  }
  const LongDouble third = has_x87 ? LongDouble::x87 : LongDouble::binary64;
  return {random.pick({std::endian::big, std::endian::little}), random.pick({4, 8}),
          random.pick({1, 1, 2, 4, 8}), random.pick({1, 2, 4}),
          random.pick({LongDouble::binary64, LongDouble::binary128, third})};
}

Count encoded_size(const Entry& entry, const Representation& representation) {
  using enum Predefined;
  if (is_one_of(entry, {long_, unsigned_long})) {
    return representation.long_size;
  }
  if (is_one_of(entry, {c_bool, cxx_bool})) {
    return representation.bool_size;
  }
  if (is_long_double(entry)) {
    return scalars_in(entry) * (representation.long_double == LongDouble::binary64 ? 8 : 16);
  }
  return entry.type == wchar ? representation.wchar_size : entry.size;
}

Stream reference_encode(const Typemap& typemap, const Stream& values,
                        const Representation& representation) {
  Stream encoded;
  const std::byte* next = values.data();
  for (const Entry& entry : typemap.entries) {
    const Count scalars = scalars_in(entry);
    const Count width = encoded_size(entry, representation) / scalars;
    for (Count scalar = 0; scalar < scalars; ++scalar, next += entry.size / scalars) {
      Stream bytes(width);
      if (is_long_double(entry)) {
        encode_long_double(next, representation.long_double, bytes.data());
      } else {
        std::copy_n(next, std::min(width, entry.size), bytes.begin());
      }
      if (representation.byte_order == std::endian::big) {
        std::ranges::reverse(bytes);
      }
      encoded.insert(encoded.end(), bytes.begin(), bytes.end());
    }
  }
  return encoded;
}

Stream reference_reduce(const Typemap& typemap, Op op, const Stream& in, Stream inout) {
  if (op == Op::replace || op == Op::no_op) {
    return op == Op::replace ? in : inout;
  }
  const bool pairs = op == Op::minloc || op == Op::maxloc;
  const bool lowest = op == Op::minloc || op == Op::min;
  Count at = 0;
  for (std::size_t index = 0; index < typemap.entries.size(); index += pairs ? 2 : 1) {
    const Entry& entry = typemap.entries[index];
    const Count size = entry.size + (pairs ? typemap.entries[index + 1].size : 0);
    const std::byte* a = &in[at];
    std::byte* b = &inout[at];
    if (pairs || op == Op::min || op == Op::max) {
      const bool tie = !less(entry, a, b) && !less(entry, b, a);
      if (tie ? pairs && less(typemap.entries[index + 1], a + entry.size, b + entry.size)
              : less(entry, a, b) == lowest) {
        std::memcpy(b, a, size);
      }
    } else if (is_float(entry)) {
      combine_floats(entry, op, a, b);
    } else {
      const Wide result = combine_integers(op, get<Wide>(a, size), get<Wide>(b, size));
      std::memcpy(b, &result, size);
    }
    at += size;
  }
  return inout;
}

std::vector<Op> computing_ops() {
  using enum Op;
  return {max, min, sum, prod, land, lor, lxor, band, bor, bxor, minloc, maxloc};
}

std::vector<Predefined> types_allowing(Op op) {
  std::vector<Predefined> types;
  for (const PredefinedInfo& about : predefined_table()) {
    if (about.available && allows(about.id, op)) {
      types.push_back(about.id);
    }
  }
  return types;
}

}  // namespace weft::test
