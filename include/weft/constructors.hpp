#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "weft/count.hpp"
#include "weft/export.h"
#include "weft/type.hpp"

// MPI's twelve constructors, with the arguments in MPI's order. Strides and displacements are in
// extents of `type`, or in bytes in the h-forms and in a struct.
namespace weft {

enum class Order : std::uint8_t { c, fortran };
enum class Distribution : std::uint8_t { block, cyclic, none };

/// A darray's block length in one dimension; `default_darg` leaves it to the distribution.
using Darg = std::optional<Count>;
inline constexpr Darg default_darg = std::nullopt;

WEFT_API Type contiguous(Count count, const Type& type);
WEFT_API Type vector(Count count, Count blocklength, Count stride, const Type& type);
WEFT_API Type hvector(Count count, Count blocklength, Count stride, const Type& type);
WEFT_API Type indexed(Counts blocklengths, Counts displacements, const Type& type);
WEFT_API Type hindexed(Counts blocklengths, Counts displacements, const Type& type);
WEFT_API Type indexed_block(Count blocklength, Counts displacements, const Type& type);
WEFT_API Type hindexed_block(Count blocklength, Counts displacements, const Type& type);
WEFT_API Type structure(Counts blocklengths, Counts displacements, const std::vector<Type>& types);
WEFT_API Type subarray(Counts sizes, Counts subsizes, Counts starts, Order order, const Type& type);
WEFT_API Type darray(Count size, Count rank, Counts gsizes,
                     const std::vector<Distribution>& distributions, const std::vector<Darg>& dargs,
                     Counts psizes, Order order, const Type& type);
WEFT_API Type resized(const Type& type, Count lb, Count extent);
WEFT_API Type dup(const Type& type);

inline Type subarray(Counts sizes, Counts subsizes, Counts starts, const Type& type) {
  return subarray(sizes, subsizes, starts, Order::c, type);
}

/// A view as NumPy, mdspan and Kokkos describe one. The last dimension varies fastest.
WEFT_API Type strided(Counts extents, Counts byte_strides, const Type& type);

}  // namespace weft
