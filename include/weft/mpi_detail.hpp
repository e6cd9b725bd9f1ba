#pragma once

#include <cstdint>

#include "weft/export.h"
#include "weft/mpi_host.h"
#include "weft/type.hpp"

// The library's side of weft/mpi.hpp. Nothing here is for direct use.
namespace weft::detail {

enum class BoundsRule : std::uint8_t {
  standard,     ///< The constructors as they were called, whatever bounds the host gave them.
  host,         ///< The host's lb and extent. Its true bounds may be wider, by empty parts.
  host_exactly  ///< The same, but any difference in the true bounds is an error.
};

WEFT_API Type from_mpi(const weft_mpi_host& host, const void* handle, BoundsRule rule);
WEFT_API void to_mpi(const weft_mpi_host& host, const Type& type, void* handle);
WEFT_API void mpi_predefined(const weft_mpi_host& host, Predefined predefined, void* handle);

}  // namespace weft::detail
