// Types that are built, planned, packed once and freed.
#include <algorithm>

#include "suites/goals.hpp"
#include "suites/mpi.hpp"
#include "weft/constructors.hpp"
#include "weft/pack.hpp"
#include "workloads/standard_loops.hpp"
#include "workloads/workload_trial.hpp"

namespace weft::bench {
namespace {

using List = std::vector<std::int32_t>;

Prepared prepare_list(Count count, Count range, const Mpi* mpi) {
  List list = random_list(count, range);
  const Type type = indexed_block(1, list, Predefined::double_);
  const auto workload = std::make_shared<const Workload>(
      Workload{{}, {}, type, 1, standard_loops().listed_doubles, {{count}}, std::move(list)});
  Trial trial = workload_trial(*workload, Direction::pack);
  trial.enter("weft", [workload](const std::byte* from, std::byte* to) {
    pack(indexed_block(1, workload->offsets, Predefined::double_), 1, from, to);
  });
  enter_hand(trial, *workload, Direction::pack);
  if (mpi != nullptr) {
    mpi->enter_list_once(trial, workload->offsets);
  }
  return {std::move(trial), {}, {}, workload};
}

Prepared prepare_column(const Mpi* mpi) {
  constexpr int count = 8;
  constexpr int stride = 16;
  const std::vector<Workload> workloads = standard_workloads();
  const Workload& workload = *std::ranges::find(workloads, "short_column", &Workload::name);
  Trial trial = workload_trial(workload, Direction::pack);
  trial.enter("weft", [](const std::byte* from, std::byte* to) {
    pack(vector(count, 1, stride, Predefined::double_), 1, from, to);
  });
  if (mpi != nullptr) {
    mpi->enter_column_once(trial, count, stride);
  }
  return {std::move(trial)};
}

/// Takes a list's lengths and displacements, and as many types, which only a struct needs.
using Build = Type (*)(const List& lengths, const List& places, const std::vector<Type>& types);

Prepared prepare_planning(Build build, Count count) {
  Trial trial(Bytes(0), Bytes(0));
  for (const Count entries : {count, 10 * count}) {
    const List order = random_list(entries, entries);
    List lengths;
    std::vector<Type> types;
    for (const std::int32_t entry : order) {
      lengths.push_back(1 + entry % 3);
      types.emplace_back(entry % 2 == 0 ? Predefined::double_ : Predefined::int_);
    }
    trial.enter_unchecked(entries == count ? "a tenth" : "weft",
                          [build, lengths, places = scaled(order, 32), types](auto*, auto*) {
                            prepare(build(lengths, places, types));
                          });
  }
  return {std::move(trial)};
}

}  // namespace

Suite once_suite(const Settings& settings) {
  const Mpi* mpi = settings.mpi;
  std::vector<JudgedCase> cases;
  for (const Count count : {100'000, 1'000'000}) {
    for (const Count range : {count, 10 * count}) {
      cases.push_back({{"list", std::to_string(count) + "_of_" + std::to_string(range), "pack",
                        [=] { return prepare_list(count, range, mpi); }},
                       ratio_to("hand", count == 100'000 ? 2.5 : NAN)});
    }
  }
  cases.push_back({{"tiny", "short_column", "pack", [mpi] { return prepare_column(mpi); }},
                   [](const Result& result) { return Verdict{result.time("weft"), 150}; }});
  const std::pair<const char*, Build> builds[] = {
      {"indexed_block",
       [](auto&, auto& places, auto&) { return indexed_block(1, places, Predefined::double_); }},
      {"indexed", [](auto& lengths, auto& places,
                     auto&) { return indexed(lengths, places, Predefined::double_); }},
      {"struct",
       [](auto& lengths, auto& places, auto& types) { return structure(lengths, places, types); }}};
  for (const auto& [constructor, build] : builds) {
    cases.push_back(
        {{"planning", constructor, "1000000", [build] { return prepare_planning(build, 100'000); }},
         ratio_to("a tenth", NAN)});
  }
  return judged_suite(
      "list: the figure is weft's time to build, plan, pack and free over the hand loop's.\n"
      "tiny: it is that time in nanoseconds; being as fast as the best MPI also meets the target.\n"
      "planning: it is the time to build and plan a million entries over that for a tenth of them.",
      cases, {.rounds = 11});
}

}  // namespace weft::bench
