#include "arithmetic.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <cstring>
#include <random>
#include <tuple>
#include <type_traits>

namespace weft::portals::testing {
namespace {

/// In the order of Datatype.
using Values = std::tuple<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                          std::uint16_t, std::uint32_t, std::uint64_t, float, double, long double,
                          std::complex<float>, std::complex<double>, std::complex<long double>>;
constexpr std::array c_types{Predefined::int8_t,           Predefined::int16_t,
                             Predefined::int32_t,          Predefined::int64_t,
                             Predefined::uint8_t,          Predefined::uint16_t,
                             Predefined::uint32_t,         Predefined::uint64_t,
                             Predefined::float_,           Predefined::double_,
                             Predefined::long_double,      Predefined::c_float_complex,
                             Predefined::c_double_complex, Predefined::c_long_double_complex};

template <typename Function>
void with_value(Datatype datatype, Function function) {
  int index = 0;
  std::apply(
      [&](auto... value) {
        ((index++ == static_cast<int>(datatype) ? function(value) : void()), ...);
      },
      Values{});
}

template <typename T>
T load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <std::integral T>
T combined(Atomic atomic, T left, T right) {
  const auto a = static_cast<std::uint64_t>(left);   // NOLINT(bugprone-signed-char-misuse)
  const auto b = static_cast<std::uint64_t>(right);  // NOLINT(bugprone-signed-char-misuse)
  const std::array<std::uint64_t, 10> results{
      left < right ? b : a, left < right ? a : b, a + b, a * b, a != 0 && b != 0,
      a != 0 || b != 0,     (a != 0) != (b != 0), a & b, a | b, a ^ b};
  return static_cast<T>(results[static_cast<std::size_t>(atomic)]);
}

template <typename T>
T combined(Atomic atomic, T left, T right) {
  if constexpr (std::is_floating_point_v<T>) {
    if (atomic == Atomic::max || atomic == Atomic::min) {
      return atomic == Atomic::max ? std::max(left, right) : std::min(left, right);
    }
  }
  return atomic == Atomic::sum ? left + right : left * right;
}

template <typename T>
T draw(Atomic atomic, std::uint64_t bits) {
  if constexpr (std::is_integral_v<T>) {
    const bool logical = atomic == Atomic::land || atomic == Atomic::lor || atomic == Atomic::lxor;
    if (logical && (bits >> 61U) < (atomic == Atomic::land ? 1U : 5U)) {
      return 0;
    }
    return static_cast<T>(atomic == Atomic::prod ? bits | 1U : bits);  // Odd factors never reach 0.
  } else {
    const auto small = [&](unsigned shift) {
      return static_cast<float>(bits >> shift & 1023U) - 500;
    };
    const float sign = (bits & 1U) != 0 ? 1 : -1;
    if constexpr (std::is_floating_point_v<T>) {
      constexpr std::array factors{0.5F, 1.0F, 1.0F, 2.0F};
      return atomic == Atomic::prod ? sign * factors[bits >> 1U & 3U] : small(1);
    } else if (atomic == Atomic::prod) {
      return (bits & 2U) != 0 ? T(sign, 0) : T(0, sign);
    } else {
      return T(small(1), small(11));
    }
  }
}

}  // namespace

Count size_of(Datatype datatype) {
  Count size = 0;
  with_value(datatype, [&](auto value) { size = sizeof value; });
  return size;
}

bool has_atomic(Datatype datatype, Atomic atomic) {
  if (atomic == Atomic::sum || atomic == Atomic::prod) {
    return true;
  }
  const bool compares = atomic == Atomic::max || atomic == Atomic::min;
  return datatype <= (compares ? Datatype::long_double : Datatype::uint64);
}

std::vector<Pair> all_pairs() {
  std::vector<Pair> pairs;
  for (std::size_t index = 0; index < c_types.size(); ++index) {
    for (int op = 0; op <= static_cast<int>(Op::bxor); ++op) {
      const Pair pair{c_types[index], static_cast<Op>(op), static_cast<Datatype>(index),
                      static_cast<Atomic>(op)};
      if (has_atomic(pair.datatype, pair.atomic)) {
        pairs.push_back(pair);
      }
    }
  }
  return pairs;
}

void combine(Datatype datatype, Atomic atomic, std::span<const std::byte> source,
             std::byte* target) {
  with_value(datatype, [&]<typename T>(T) {
    for (std::size_t at = 0; at < source.size(); at += sizeof(T)) {
      const T value = combined(atomic, load<T>(target + at), load<T>(&source[at]));
      std::memcpy(target + at, &value, sizeof value);
    }
  });
}

Bytes contribution(const Pair& pair, Count count, int rank, std::uint64_t seed) {
  std::mt19937_64 random(seed * 4096 + rank);
  Bytes bytes(count * size_of(pair.datatype));
  with_value(pair.datatype, [&]<typename T>(T) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(T)) {
      const T value = draw<T>(pair.atomic, random());
      std::memcpy(&bytes[at], &value, sizeof value);
    }
  });
  return bytes;
}

Bytes reduction_of_contributions(const Pair& pair, Count count, int ranks, std::uint64_t seed) {
  Bytes total = contribution(pair, count, 0, seed);
  for (int rank = 1; rank < ranks; ++rank) {
    combine(pair.datatype, pair.atomic, contribution(pair, count, rank, seed), total.data());
  }
  return total;
}

bool same_values(Datatype datatype, std::span<const std::byte> left,
                 std::span<const std::byte> right) {
  bool same = left.size() == right.size();
  with_value(datatype, [&]<typename T>(T) {
    for (std::size_t at = 0; same && at < left.size(); at += sizeof(T)) {
      same = load<T>(&left[at]) == load<T>(&right[at]);
    }
  });
  return same;
}

}  // namespace weft::portals::testing
