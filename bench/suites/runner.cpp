#include "suites/runner.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>
#include <system_error>

namespace weft::bench {
namespace {

/// Tells the contenders' counters from the report's other keys.
constexpr std::string_view counter_prefix = "ns:";

// Google Benchmark would time the contenders one after the other, so a case is one benchmark,
// and its one iteration holds all rounds.
void run_case(benchmark::State& state, const Case& test, Effort usual, int rounds) try {
  const Prepared prepared = test.prepare();
  const Effort effort = rounds > 0 ? Effort{rounds, usual.turn} : prepared.trial.effort(usual);
  for ([[maybe_unused]] auto iteration : state) {
    const Times times = prepared.trial.measure(effort);
    state.SetIterationTime(times.at("weft") * 1e-9);
    for (const auto& [name, time] : times) {
      state.counters[std::string(counter_prefix) + name] = time;
    }
  }
  state.SetLabel(prepared.kernel + '\n' + prepared.notation);
} catch (const std::exception& error) {
  state.SkipWithError(error.what());
}

Result parse_result(const nlohmann::json& entry) {
  Result result;
  std::istringstream name(entry.at("name").get<std::string>());
  for (std::string* part : {&result.group, &result.name, &result.operation}) {
    std::getline(name, *part, '/');
  }
  std::istringstream label(entry.value("label", ""));
  std::getline(label, result.kernel);
  std::getline(label, result.notation);
  for (const auto& [key, value] : entry.items()) {
    if (key.starts_with(counter_prefix)) {
      result.nanoseconds[key.substr(counter_prefix.size())] = value.get<double>();
    }
  }
  return result;
}

}  // namespace

std::string run(const Suite& suite, const RunOptions& options) {
  for (const Case& test : suite.cases) {
    benchmark::RegisterBenchmark(
        path(test).c_str(),
        [&](benchmark::State& state) { run_case(state, test, suite.effort, options.rounds); })
        ->Iterations(1)
        ->Repetitions(options.repetitions)
        ->UseManualTime();
  }
  std::ostringstream report;
  std::ostringstream complaints;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&report);
  reporter.SetErrorStream(&complaints);
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks(&reporter, options.filter);
  benchmark::ClearRegisteredBenchmarks();
  if (matched == 0) {
    std::string reason = complaints.str();
    reason.erase(reason.find_last_not_of('\n') + 1);
    throw std::runtime_error("--filter '" + options.filter + "': " + reason);
  }
  return report.str();
}

std::vector<Result> parse_results(const std::string& report) {
  const auto document = nlohmann::json::parse(report);
  std::vector<Result> results;
  std::string failures;
  for (const auto& entry : document.at("benchmarks")) {
    if (entry.value("error_occurred", false)) {
      failures += "\n  " + path(parse_result(entry)) + ": " + entry.value("error_message", "");
    } else if (entry.value("repetitions", 1) == 1 ||
               entry.value("aggregate_name", "") == "median") {
      results.push_back(parse_result(entry));
    }
  }
  if (!failures.empty()) {
    throw std::runtime_error("these cases failed:" + failures);
  }
  return results;
}

std::vector<Result> read_results(const std::string& file_name) {
  std::ifstream file(file_name);
  if (!file) {
    throw std::system_error(errno, std::generic_category(), "cannot read '" + file_name + "'");
  }
  std::ostringstream text;
  text << file.rdbuf();
  try {
    return parse_results(text.str());
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error("'" + file_name + "' was not written by --save: " + error.what());
  }
}

void write_file(const std::string& file_name, const std::string& text) {
  std::ofstream file(file_name);
  if (!(file << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write '" + file_name + "'");
  }
}

}  // namespace weft::bench
