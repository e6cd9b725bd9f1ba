#include <iostream>
#include <memory>

#include "command.hpp"
#include "input.hpp"
#include "weft/signature.hpp"

namespace weft::cli {
namespace {

struct MatchOptions {
  std::string send;
  std::string receive;
};

int run_match(const MatchOptions& options) {
  const Type send = read_type(options.send, "SEND");
  const Match result = match(send, read_type(options.receive, "RECV"));
  std::cout << to_string(result) << '\n';
  return result.fits() ? exit_success : exit_refused;
}

}  // namespace

Command match_command() {
  const auto options = std::make_shared<MatchOptions>();
  return {"match",
          "Say whether a message of one type can be received as another",
          {type_argument(options->send, "SEND"), type_argument(options->receive, "RECV")},
          [options] { return run_match(*options); },
          "Example: weft match 'vector(4, 1, 2, int)' 'contiguous(4, int)'"};
}

}  // namespace weft::cli
