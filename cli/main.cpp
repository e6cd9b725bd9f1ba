#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "command.hpp"
#include "input.hpp"
#include "weft/version.h"

namespace weft::cli {
namespace {

std::vector<Command> all_commands() {
  return {explain_command(), pack_command(),  unpack_command(), match_command(),
          bench_command(),   types_command(), run_command()};
}

CLI::Option* declare(CLI::App& app, const Argument& argument, bool* flag) {
  return app.add_flag(argument.names, *flag, argument.help);
}

// CLI11 would read 010 as octal.
CLI::Option* declare(CLI::App& app, const Argument& argument, Count* number) {
  return app.add_option_function<std::string>(
      argument.names,
      [number, name = argument.names](const std::string& text) {
        *number = read_number(name, text);
      },
      argument.help);
}

template <typename Text>
CLI::Option* declare(CLI::App& app, const Argument& argument, Text* target) {
  return app.add_option_function<std::string>(
      argument.names, [target](const std::string& text) { *target = text; }, argument.help);
}

void declare(CLI::App& app, const Command& command) {
  CLI::App& subcommand = *app.add_subcommand(command.name, command.summary);
  subcommand.footer(command.footer)->prefix_command(command.program != nullptr);
  for (const Argument& argument : command.arguments) {
    std::visit([&](auto* target) { return declare(subcommand, argument, target); }, argument.target)
        ->type_name(argument.placeholder)
        ->required(argument.required);
  }
}

// CLI11 would go on interpreting what follows "--", so it sees only the words before.
std::vector<std::string> parse_with_program(CLI::App& app, const std::vector<std::string>& words) {
  auto rest = std::ranges::find(words, "--");
  app.parse(std::vector(std::reverse_iterator(rest), words.rend()));
  std::vector<std::string> program = app.remaining(true);
  if (!program.empty() && program.front().starts_with('-')) {
    throw UsageError("unknown option " + program.front());
  }
  if (program.empty() && rest != words.end()) {
    ++rest;
  }
  program.insert(program.end(), rest, words.end());
  return program;
}

int dispatch(const std::vector<std::string>& words) {
  const std::vector<Command> commands = all_commands();
  CLI::App app("weft packs, unpacks and explains MPI datatypes.", "weft");
  app.set_version_flag("--version", "weft " WEFT_VERSION);
  app.require_subcommand(0, 1);
  for (const Command& command : commands) {
    declare(app, command);
  }
  app.footer("Run 'weft SUBCOMMAND --help' for its options.");
  if (words.empty()) {
    std::cerr << app.help();
    return exit_usage;
  }

  const auto chosen = std::ranges::find(commands, words.front(), &Command::name);
  try {
    if (chosen != commands.end() && chosen->program != nullptr) {
      *chosen->program = parse_with_program(app, words);
    } else if (chosen != commands.end() || words.front().starts_with('-')) {
      app.parse(std::vector(words.rbegin(), words.rend()));
    }
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (chosen == commands.end()) {
    throw UsageError("'" + words.front() + "' is not a subcommand");
  }
  return chosen->run();
}

}  // namespace
}  // namespace weft::cli

int main(int argc, char** argv) {
  using namespace weft::cli;
  try {
    const int status = dispatch({argv + 1, argv + argc});
    if (std::cout.flush() && std::fflush(stdout) == 0) {
      return status;
    }
    std::cerr << "weft: cannot write to standard output\n";
  } catch (const UsageError& error) {
    std::cerr << "weft: " << error.what() << "\nRun with --help for the usage.\n";
    return exit_usage;
  } catch (const std::bad_alloc&) {
    std::cerr << "weft: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "weft: " << error.what() << '\n';
  }
  return exit_refused;
}
