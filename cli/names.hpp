#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "weft/predefined.hpp"
#include "weft/properties.hpp"

// How the command spells the library's enumerations, in text and in JSON.
namespace weft::cli {

inline std::string_view spelling(Language language) {
  constexpr std::array names = {"any", "c", "c++", "fortran"};
  return names.at(static_cast<std::size_t>(language));
}

inline std::string_view spelling(TypeClass kind) {
  constexpr std::array names = {"c_integer", "fortran_integer", "multi_language", "floating_point",
                                "complex",   "logical",         "byte",           "pair",
                                "character", "packed",          "marker",         "null"};
  return names.at(static_cast<std::size_t>(kind));
}

inline std::string_view spelling(Overlap overlap) {
  constexpr std::array names = {"no", "yes", "unknown"};
  return names.at(static_cast<std::size_t>(overlap));
}

}  // namespace weft::cli
