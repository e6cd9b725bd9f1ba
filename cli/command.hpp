#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "weft/count.hpp"

// A subcommand is plain data, so that main.cpp alone has to compile CLI11.
namespace weft::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_refused = 1;  ///< Also for any exception but UsageError.
inline constexpr int exit_usage = 2;

/// A command line that makes no sense, whatever the files hold.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Argument {
  std::string names;  ///< "-i,--input" for an option, "TYPE" for a positional.
  std::variant<bool*, Count*, std::string*, std::optional<std::string>*> target;
  std::string help;
  std::string placeholder{};  ///< What --help calls an option's value.
  bool required = false;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Argument> arguments;
  /// Returns the exit status. It owns what `arguments` and `program` point to.
  std::function<int()> run;
  std::string footer{};  ///< Ends --help.
  /// If set, takes another program's command line, word for word, from after the options.
  std::vector<std::string>* program = nullptr;
};

Command explain_command();
Command pack_command();
Command unpack_command();
Command match_command();
Command bench_command();
Command types_command();
Command run_command();

}  // namespace weft::cli
