#include "workloads/layout_table.hpp"

#include <algorithm>
#include <utility>

#include "measure/table.hpp"
#include "weft/explain.hpp"
#include "workloads/workload.hpp"

namespace weft::bench {
namespace {

constexpr std::pair<std::string_view, double> targets[] = {{"dense", 0.70},  {"transpose", 0.35},
                                                           {"sparse", 0.90}, {"blocks", 1.0},
                                                           {"tiny", 2.0},    {"all", 0.75}};

void add_to(std::vector<Selection>& rows, const std::string& title, const Result& result,
            bool summary) {
  if (rows.empty() || rows.back().title != title) {
    rows.push_back({title, {}, summary});
  }
  rows.back().results.push_back(result);
}

std::string time_text(const Selection& row, std::string_view contender, const char* operation) {
  const auto found = std::ranges::find(row.results, operation, &Result::operation);
  return row.summary || found == row.results.end() ? "" : nanoseconds_text(found->time(contender));
}

}  // namespace

double Selection::mean(std::string_view contender, std::string_view operation) const {
  std::vector<double> ratios;
  for (const Result& result : results) {
    if (operation.empty() || result.operation == operation) {
      ratios.push_back(result.ratio(contender, "hand"));
    }
  }
  return geometric_mean(ratios);
}

std::vector<Selection> layouts_and_means(std::span<const Result> results) {
  std::vector<Selection> rows;
  for (const Result& result : results) {
    add_to(rows, result.name, result, false);
  }
  for (const Result& result : results) {
    add_to(rows, result.group, result, true);
  }
  rows.push_back({"all", {results.begin(), results.end()}, true});
  return rows;
}

std::string target_text(const Selection& row) {
  for (const auto& [family, target] : targets) {
    if (row.summary && row.title == family) {
      return ratio_text(target) + (row.mean("weft") > target ? " missed" : "");
    }
  }
  return "";
}

std::string detailed_table(std::span<const Result> results, bool with_targets) {
  Table table({{"layout", Table::Align::left},
               {"pack ns"},
               {"hand ns"},
               {"ratio"},
               {"unpack ns"},
               {"hand ns"},
               {"ratio"},
               {"both"},
               {"limit"},
               {"kernel", Table::Align::left}});
  for (const Selection& row : layouts_and_means(results)) {
    Table::Row cells{row.title};
    for (const char* operation : {"pack", "unpack"}) {
      cells.push_back(time_text(row, "weft", operation));
      cells.push_back(time_text(row, "hand", operation));
      cells.push_back(ratio_text(row.mean("weft", operation)));
    }
    cells.push_back(ratio_text(row.mean("weft")));
    cells.push_back(ratio_text(row.mean("limit")));
    if (row.summary) {
      cells.push_back(with_targets ? "target " + target_text(row) : "");
      table.add_summary(std::move(cells));
    } else {
      cells.push_back(row.results.front().kernel);
      table.add(std::move(cells));
    }
  }
  return table.text();
}

std::string conditions() {
  return "Ratios are times in units of the hand loop's: lower is better. weft uses " +
         std::string(instruction_set()) + "; the hand loops were built with " +
         std::string(hand_loop_flags()) + ".\n";
}

}  // namespace weft::bench
