#pragma once

#include <string>

#include "weft/type.hpp"

// What --json prints, with its line end. Scripts depend on the keys.
namespace weft::cli {

std::string explain_json(const Type& type, Count count);
std::string types_json();

}  // namespace weft::cli
