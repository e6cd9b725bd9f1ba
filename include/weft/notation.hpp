#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "weft/export.h"
#include "weft/type.hpp"

namespace weft {

/// The longest text that `parse` takes.
inline constexpr std::size_t max_notation_bytes = std::size_t{1} << 30U;

/// Reads the notation. An error gives the line and the column.
WEFT_API Type parse(std::string_view text);

/// Writes the notation, naming shared parts so that the text is linear in the description.
WEFT_API std::string to_string(const Type& type);

}  // namespace weft
