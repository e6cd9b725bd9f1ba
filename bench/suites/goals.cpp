#include "suites/goals.hpp"

#include <algorithm>
#include <utility>

#include "measure/table.hpp"
#include "weft/explain.hpp"

namespace weft::bench {
namespace {

std::vector<std::string> contenders_of(std::span<const Result> results) {
  std::vector<std::string> names{"weft"};
  for (const Result& result : results) {
    for (const auto& [name, time] : result.nanoseconds) {
      if (std::ranges::count(names, name) == 0) {
        names.push_back(name);
      }
    }
  }
  return names;
}

std::string report(std::span<const Result> results, std::span<const JudgedCase> cases) {
  const std::vector<std::string> contenders = contenders_of(results);
  std::vector<Table::Column> columns{{"case", Table::Align::left}};
  for (const std::string& name : contenders) {
    columns.push_back({name + " ns"});
  }
  columns.insert(columns.end(), {{"figure"}, {"target"}, {"", Table::Align::left}});
  Table table(std::move(columns));
  int judged = 0;
  int missed = 0;
  for (const Result& result : results) {
    const auto found = std::ranges::find(cases, path(result),
                                         [](const JudgedCase& entry) { return path(entry.test); });
    const auto [figure, at_most] = found->goal(result);
    judged += std::isnan(figure + at_most) ? 0 : 1;
    missed += figure > at_most ? 1 : 0;
    Table::Row row{path(result)};
    for (const std::string& name : contenders) {
      row.push_back(nanoseconds_text(result.time(name)));
    }
    row.insert(row.end(),
               {ratio_text(figure), ratio_text(at_most), figure > at_most ? "missed" : ""});
    table.add(std::move(row));
  }
  return table.text() + '\n' + std::to_string(missed) + " of " + std::to_string(judged) +
         " targets missed with " + std::string(instruction_set()) + ".\n";
}

}  // namespace

Goal ratio_to(std::string baseline, double at_most) {
  return [baseline = std::move(baseline), at_most](const Result& result) {
    return Verdict{result.ratio("weft", baseline), at_most};
  };
}

Suite judged_suite(std::string caption, const std::vector<JudgedCase>& cases, Effort effort) {
  Suite suite{{},
              [caption = std::move(caption), cases](std::span<const Result> results) {
                return caption + "\n\n" + report(results, cases);
              },
              effort};
  for (const JudgedCase& entry : cases) {
    suite.cases.push_back(entry.test);
  }
  return suite;
}

}  // namespace weft::bench
