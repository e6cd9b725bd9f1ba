#pragma once

#include <string>
#include <string_view>

#include "command.hpp"
#include "weft/count.hpp"
#include "weft/op.hpp"
#include "weft/type.hpp"

// Arguments that several subcommands take. `argument` names the one being read in an error.
namespace weft::cli {

Argument type_argument(std::string& text, const std::string& name = "TYPE");
Argument count_argument(Count& count);

/// The notation, or @FILE.
Type read_type(const std::string& text, std::string_view argument = "TYPE");

/// Decimal, or hexadecimal after 0x.
Count read_number(std::string_view argument, std::string_view text);

/// FIRST:END.
ByteRange read_range(std::string_view text);

Op read_op(std::string_view text);

}  // namespace weft::cli
