#include <fmt/core.h>

#include <iostream>
#include <memory>

#include "command.hpp"
#include "json.hpp"
#include "names.hpp"

namespace weft::cli {
namespace {

std::string made_of(const PredefinedInfo& type) {
  if (!type.available) {
    return "(unavailable)";
  }
  if (type.kind == TypeClass::pair) {
    return fmt::format("{}, {}", info(type.value).name, info(type.index).name);
  }
  return std::string(type.primitive ? info(*type.primitive).name : "-");
}

std::string types_table() {
  constexpr std::string_view row = "{:<24} {:>4} {:>5} {:>10}  {:<8}  {:<15}  {}\n";
  std::string table =
      fmt::format(row, "name", "size", "align", "external32", "language", "class", "made of");
  for (const PredefinedInfo& type : predefined_table()) {
    table += fmt::format(row, type.name, type.size, type.alignment, type.external32_size,
                         spelling(type.language), spelling(type.kind), made_of(type));
  }
  return table;
}

}  // namespace

Command types_command() {
  const auto json = std::make_shared<bool>(false);
  return {
      "types", "List the predefined types", {{"--json", json.get(), "Print a JSON list"}}, [json] {
        std::cout << (*json ? types_json() : types_table());
        return exit_success;
      }};
}

}  // namespace weft::cli
