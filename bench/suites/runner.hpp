#pragma once

#include <string>
#include <vector>

#include "suites/suite.hpp"

namespace weft::bench {

struct RunOptions {
  std::string filter = ".";
  int rounds = 0;  ///< 0 leaves it to the suite.
  int repetitions = 1;
};

/// Times the cases that match the filter, and returns Google Benchmark's JSON report.
std::string run(const Suite& suite, const RunOptions& options);

/// The results in such a report. Throws if a case failed, naming each that did.
std::vector<Result> parse_results(const std::string& report);

std::vector<Result> read_results(const std::string& file_name);
void write_file(const std::string& file_name, const std::string& text);

}  // namespace weft::bench
