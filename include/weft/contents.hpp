#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/count.hpp"
#include "weft/export.h"
#include "weft/predefined.hpp"
#include "weft/type.hpp"

// Decoding a type, and finding a predefined one.
namespace weft {

/// The constructor that made a type; `named` for a predefined one. The numbers are stable.
enum class Combiner : std::uint8_t {
  named,
  dup,
  contiguous,
  vector,
  hvector,
  indexed,
  hindexed,
  indexed_block,
  hindexed_block,
  structure,
  subarray,
  darray,
  resized,
};

/// The lengths of the three lists in Contents.
struct Envelope {
  Combiner combiner = Combiner::named;
  Count integers = 0;
  Count addresses = 0;
  Count types = 0;

  friend constexpr bool operator==(const Envelope&, const Envelope&) = default;
};

/// A constructor's arguments, list lengths included, where MPI_Type_get_contents puts them.
/// An Order or a Distribution is its number, and `default_darg` is `default_darg_integer`.
struct Contents {
  Combiner combiner = Combiner::named;
  std::vector<Count> integers;
  std::vector<Count> addresses;
  std::vector<Type> types;
};

inline constexpr Count default_darg_integer = -1;

WEFT_API Envelope envelope(const Type& type);

/// Throws for a predefined type, as MPI does.
WEFT_API Contents contents(const Type& type);

/// The same type under a name. The name has no part in equality or in the notation.
WEFT_API Type with_name(const Type& type, std::string_view name);

/// The name given by `with_name`. Otherwise MPI's for a predefined type ("MPI_DOUBLE"), or "".
WEFT_API std::string name(const Type& type);

/// The Fortran type of `size` bytes. `kind` is fortran_integer, floating_point, complex or logical.
WEFT_API Predefined match_size(TypeClass kind, Count size);

/// The pair type of these two elements, if there is one.
WEFT_API std::optional<Predefined> value_index(Predefined value, Predefined index);

/// The type of selected_int_kind(range).
WEFT_API Predefined fortran_integer(int range);

/// The types of selected_real_kind(precision, range). One of the two may be left open.
WEFT_API Predefined fortran_real(std::optional<int> precision, std::optional<int> range = {});
WEFT_API Predefined fortran_complex(std::optional<int> precision, std::optional<int> range = {});

}  // namespace weft
