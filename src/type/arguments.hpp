#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "type/integer_list.hpp"
#include "weft/constructors.hpp"
#include "weft/contents.hpp"

// The twelve constructors in one form, for the notation, decoding, serialisation and equality.
namespace weft::detail {

using Argument = std::variant<Count, IntegerList, Type, std::vector<Type>, Order,
                              std::vector<Distribution>, std::vector<Darg>>;
using Arguments = std::vector<Argument>;

/// A visitor of an Argument, from a lambda for each alternative.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// In the order of Argument's alternatives.
enum class ArgumentKind : std::uint8_t {
  integer,
  integers,
  type,
  types,
  order,
  distributions,
  dargs,
};

/// As the notation writes them, in the order of their enums.
inline constexpr std::string_view order_names[] = {"c", "fortran"};
inline constexpr std::string_view distribution_names[] = {"block", "cyclic", "none"};

struct Parameter {
  std::string_view name;
  ArgumentKind kind;
  bool in_bytes = false;  ///< MPI passes it as an address.
};

struct Constructor {
  Combiner combiner;
  std::string_view name;
  std::span<const Parameter> parameters;
};

/// In the order of Combiner, without `named`.
std::span<const Constructor> constructors() noexcept;
const Constructor& constructor(Combiner combiner) noexcept;

/// What a derived type was made from.
Arguments arguments_of(const TypeNode& node);

/// Calls a constructor. The arguments must be of the kinds that it takes.
Type construct(Combiner combiner, const Arguments& arguments);

}  // namespace weft::detail
