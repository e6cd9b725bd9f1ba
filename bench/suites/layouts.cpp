#include <algorithm>
#include <stdexcept>

#include "measure/table.hpp"
#include "suites/chart.hpp"
#include "suites/mpi.hpp"
#include "suites/runner.hpp"
#include "weft/explain.hpp"
#include "workloads/layout_table.hpp"
#include "workloads/workload_trial.hpp"

namespace weft::bench {
namespace {

/// How much longer than the best MPI a direction may take.
constexpr double allowed_over_best_mpi = 1.10;

/// The results of a run that timed an MPI in turns with weft and the hand loop.
struct Peer {
  std::string name;
  std::vector<Result> results;

  [[nodiscard]] bool preloaded() const { return name.ends_with(preloaded_suffix); }

  /// Its time over `baseline`'s in the same case as `like`, or NaN.
  [[nodiscard]] double over(std::string_view baseline, const Result& like) const {
    const auto found = std::ranges::find_if(results, [&](const Result& result) {
      return result.name == like.name && result.operation == like.operation;
    });
    return found == results.end() ? NAN : found->ratio(name, baseline);
  }
};

Peer read_peer(const std::string& path) {
  const std::vector<Result> results = read_results(path);
  if (!results.empty() && results.front().nanoseconds.contains("limit")) {
    for (const auto& [name, time] : results.front().nanoseconds) {
      if (name != "weft" && name != "hand" && name != "limit") {
        return {name, results};
      }
    }
  }
  throw std::runtime_error("--peer '" + path + "' holds no MPI's times for the layouts");
}

/// Names each direction in which weft, called directly or preloaded, is too far behind an MPI.
/// Times from different runs are related through weft's, which each run has.
std::string flags(const Selection& row, std::span<const Peer> peers) {
  std::string text;
  for (const Result& result : row.results) {
    const Peer* best = nullptr;
    double best_time = INFINITY;
    for (const Peer& peer : peers) {
      if (!peer.preloaded() && peer.over("weft", result) < best_time) {
        best = &peer;
        best_time = peer.over("weft", result);
      }
    }
    const auto flag = [&](const std::string& subject, double time) {
      if (time / best_time > allowed_over_best_mpi) {
        text += (text.empty() ? "" : "; ") + subject + result.operation + " " +
                ratio_text(time / best_time) + " of " + best->name;
      }
    };
    flag("", 1);
    for (const Peer& peer : peers) {
      if (peer.preloaded()) {
        flag(peer.name + ": ", peer.over("weft", result));
      }
    }
  }
  return text;
}

Table ratio_table(std::span<const Selection> rows, std::span<const Peer> peers) {
  std::vector<Table::Column> columns{
      {"layout", Table::Align::left}, {"pack"}, {"unpack"}, {"weft"}};
  for (const Peer& peer : peers) {
    columns.push_back({peer.name});
  }
  columns.insert(columns.end(), {{"limit"},
                                 {"target", Table::Align::left},
                                 {"over 10% behind the best MPI", Table::Align::left}});
  Table table(std::move(columns));
  for (const Selection& row : rows) {
    Table::Row cells{row.title, ratio_text(row.mean("weft", "pack")),
                     ratio_text(row.mean("weft", "unpack")), ratio_text(row.mean("weft"))};
    for (const Peer& peer : peers) {
      cells.push_back(ratio_text(row.mean(peer.name)));
    }
    cells.insert(cells.end(), {ratio_text(row.mean("limit")), target_text(row)});
    if (row.summary) {
      table.add_summary(std::move(cells));
    } else {
      cells.push_back(flags(row, peers));
      table.add(std::move(cells));
    }
  }
  return table;
}

std::string report(std::span<const Result> own, std::vector<Peer> peers, const Settings& settings) {
  if (settings.mpi != nullptr) {
    peers.insert(peers.begin(), {settings.mpi->name(), {own.begin(), own.end()}});
  }
  std::vector<Result> results(own.begin(), own.end());
  std::vector<std::string> names;
  for (const Peer& peer : peers) {
    if (std::ranges::count(names, peer.name) > 0) {
      throw std::runtime_error("--peer: two runs are of " + peer.name);
    }
    names.push_back(peer.name);
    for (Result& result : results) {
      result.nanoseconds[peer.name] = peer.over("hand", result) * result.time("hand");
    }
  }
  const std::vector<Selection> rows = layouts_and_means(results);
  const Table table = ratio_table(rows, peers);
  if (!settings.markdown_file.empty()) {
    write_file(settings.markdown_file, table.markdown());
  }
  if (!settings.chart_file.empty()) {
    write_file(settings.chart_file, chart(rows, names));
  }
  return conditions() + '\n' + (peers.empty() ? detailed_table(results, true) : table.text());
}

}  // namespace

Suite layouts_suite(const Settings& settings) {
  std::vector<Peer> peers;
  peers.reserve(settings.peer_files.size());
  for (const std::string& path : settings.peer_files) {
    peers.push_back(read_peer(path));
  }
  Suite suite{{}, [peers, settings](auto results) { return report(results, peers, settings); }};
  for (const Workload& workload : standard_workloads()) {
    for (const Direction direction : both_directions) {
      const auto prepare = [workload, direction, mpi = settings.mpi] {
        Trial trial = weft_against_hand(workload, direction);
        trial.enter_limit(workload.type, workload.count);
        if (mpi != nullptr) {
          mpi->enter_move(trial, workload, direction);
        }
        return Prepared{std::move(trial), kernel_name(workload.type, workload.count)};
      };
      suite.cases.push_back({workload.family, workload.name, name(direction), prepare});
    }
  }
  return suite;
}

}  // namespace weft::bench
