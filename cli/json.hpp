#pragma once

#include <optional>
#include <string>

#include "weft/offload.hpp"
#include "weft/type.hpp"

// What --json prints, with its line end. Scripts depend on the keys.
namespace weft::cli {

std::string explain_json(const Type& type, Count count,
                         const std::optional<portals::Decision>& offload);
std::string types_json();

}  // namespace weft::cli
