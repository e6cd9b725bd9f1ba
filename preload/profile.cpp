#include "profile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <vector>

#include "settings.hpp"
#include "weft/explain.hpp"
#include "weft/notation.hpp"

namespace weft::preload::profile {

constexpr auto reason_count = static_cast<std::size_t>(Reason::count);

struct Row {
  std::string_view notation;  ///< The key in Profile::rows.
  std::string problem;
  std::string kernel;
  std::array<Count, reason_count> uses{};  ///< By reason.
  Count calls = 0;
  Count bytes = 0;
  std::chrono::nanoseconds time{};
};

namespace {

// A program may make a new type at every step, so past these limits all share one row.
constexpr std::size_t max_rows = 1000;
constexpr std::size_t max_notation_total = std::size_t{64} << 20U;
constexpr std::size_t max_text_rows = 20;
constexpr std::size_t short_length = 200;

constexpr std::array<std::string_view, reason_count> reason_texts = {
    "",
    "the type's first use",
    "the host is as fast on blocks this long",
    "this MPI cannot receive plain bytes into a type of mixed elements",
    "weft cannot use the type",
    "invalid arguments",
    "the peer is MPI_PROC_NULL",
    "MPI_IN_PLACE",
    "a buffered send",
    "a persistent request",
    "the request could complete without weft seeing it",
    "the program frees pending receives",
    "a GPU driver is loaded, so the buffer may be device memory",
    "this MPI allows heterogeneous jobs",
    "the packed count does not fit the call's arguments",
    "no staging memory (see WEFT_STAGING_MIB)",
    "another block of the collective goes to the host",
    "this MPI can lose messages where sources and destinations differ in number",
};

struct Profile {
  std::mutex mutex;
  std::map<std::string, Row> rows;
  std::size_t notation_total = 0;
  std::vector<std::string> findings;
  Count handled = 0;
  Count passed_through = 0;
  Count reductions_offloaded = 0;
  Count reductions_passed_through = 0;
  bool written = false;
};

/// Never destroyed: programs call MPI from their own destructors.
Profile& the_profile() {
  static Profile& instance = *new Profile;
  return instance;
}

std::string one_line(const Type& type) {
  std::string text = to_string(type);
  std::ranges::replace(text, '\n', ' ');
  return text;
}

std::string shorten(std::string_view text) {
  if (text.size() <= short_length) {
    return std::string(text);
  }
  return fmt::format("{} ... {}", text.substr(0, short_length / 2),
                     text.substr(text.size() - short_length / 4));
}

std::vector<std::pair<std::string, Count>> reasons_of(const Row& row) {
  std::vector<std::pair<std::string, Count>> reasons;
  for (std::size_t i = 1; i < reason_count; ++i) {
    const bool own_words = static_cast<Reason>(i) == Reason::undecodable && !row.problem.empty();
    if (row.uses[i] > 0) {
      reasons.emplace_back(own_words ? row.problem : reason_texts[i], row.uses[i]);
    }
  }
  return reasons;
}

double seconds(const Row& row) { return std::chrono::duration<double>(row.time).count(); }

// All strings are printable ASCII, for which fmt's {:?} is JSON.
std::string as_json(const Profile& profile, const std::vector<const Row*>& rows, int rank,
                    std::string_view host) {
  std::vector<std::string> types;
  for (const Row* row : rows) {
    std::vector<std::string> reasons;
    for (const auto& [text, uses] : reasons_of(*row)) {
      reasons.push_back(fmt::format("{:?}: {}", text, uses));
    }
    types.push_back(fmt::format(
        R"(
    {{"type": {:?}, "calls": {}, "handled": {}, "passed_through": {}, "bytes": {},
     "seconds": {:.9f}, "kernel": {:?}, "reasons": {{{}}},
     "notation": {:?}}})",
        shorten(row->notation), row->calls, row->uses[0], row->calls - row->uses[0], row->bytes,
        seconds(*row), row->kernel, fmt::join(reasons, ", "), row->notation));
  }
  return fmt::format(R"({{
  "rank": {},
  "host": {:?},
  "handled": {},
  "passed_through": {},
  "reductions_offloaded": {},
  "reductions_passed_through": {},
  "findings": {},
  "types": [{}]
}}
)",
                     rank, host, profile.handled, profile.passed_through,
                     profile.reductions_offloaded, profile.reductions_passed_through,
                     profile.findings, fmt::join(types, ","));
}

std::string as_text(const Profile& profile, const std::vector<const Row*>& rows, int rank,
                    std::string_view host) {
  std::string text =
      fmt::format("rank {} on {}: {} calls with non-contiguous types handled, {} left to the host",
                  rank, host, profile.handled, profile.passed_through);
  if (settings.portals) {
    text += fmt::format("\n  {} reductions offloaded to Portals, {} left to the host",
                        profile.reductions_offloaded, profile.reductions_passed_through);
  }
  bool shortened = rows.size() > max_text_rows;
  for (std::size_t i = 0; i < std::min(rows.size(), max_text_rows); ++i) {
    const Row& row = *rows[i];
    shortened |= row.notation.size() > short_length;
    text +=
        fmt::format("\n  {}\n    {} calls, {} bytes", shorten(row.notation), row.calls, row.bytes);
    if (row.uses[0] > 0) {
      text += fmt::format("\n    {} by weft in {:.3f} ms: {}", row.uses[0], seconds(row) * 1e3,
                          row.kernel);
    }
    for (const auto& [reason, uses] : reasons_of(row)) {
      text += fmt::format("\n    {} by the host: {}", uses, reason);
    }
  }
  return shortened ? text + "\n  The JSON profile has every type in full." : text;
}

void save(const std::filesystem::path& folder, int rank, const std::string& json) {
  std::filesystem::create_directories(folder);
  const std::filesystem::path path = folder / fmt::format("rank-{}.json", rank);
  std::ofstream file(path);
  if (!(file << json).flush()) {
    throw std::system_error(errno, std::generic_category(), path);
  }
}

}  // namespace

std::string short_notation(const Type& type) { return shorten(one_line(type)); }

Row& row_for(const Type& type, std::string_view problem) {
  std::string notation = type.is_null() ? "(a type that weft cannot decode)" : one_line(type);
  Profile& profile = the_profile();
  const std::lock_guard lock(profile.mutex);
  if (!profile.rows.contains(notation) &&
      (profile.rows.size() >= max_rows || profile.notation_total > max_notation_total)) {
    notation = "(all further types)";
  }
  const auto [place, added] = profile.rows.try_emplace(std::move(notation));
  if (added) {
    profile.notation_total += place->first.size();
    place->second.notation = place->first;
    place->second.problem = problem;
  }
  return place->second;
}

void count_use(Row& row, const Type& type, Count count, Count bytes, Reason reason) noexcept {
  const std::lock_guard lock(the_profile().mutex);
  ++row.calls;
  ++row.uses[static_cast<std::size_t>(reason)];
  row.bytes += bytes;
  if (reason == Reason::none && row.kernel.empty()) {
    try {
      row.kernel = kernel_name(type, count);
    } catch (const std::exception&) {
      return;  // The next use tries again.
    }
  }
}

void add_time(Row& row, std::chrono::nanoseconds time) noexcept {
  const std::lock_guard lock(the_profile().mutex);
  row.time += time;
}

void count_call(bool handled) noexcept {
  Profile& profile = the_profile();
  const std::lock_guard lock(profile.mutex);
  ++(handled ? profile.handled : profile.passed_through);
}

void count_reduction(bool offloaded) noexcept {
  Profile& profile = the_profile();
  const std::lock_guard lock(profile.mutex);
  ++(offloaded ? profile.reductions_offloaded : profile.reductions_passed_through);
}

void add_finding(const std::string& text) {
  const std::lock_guard lock(the_profile().mutex);
  the_profile().findings.push_back(text);
}

void write(int rank, std::string_view host) noexcept try {
  Profile& profile = the_profile();
  const std::lock_guard lock(profile.mutex);
  if (std::exchange(profile.written, true)) {
    return;
  }
  std::vector<const Row*> rows;
  for (const auto& [notation, row] : profile.rows) {
    if (row.calls > 0) {
      rows.push_back(&row);
    }
  }
  std::ranges::sort(rows, std::greater(), &Row::bytes);
  if (std::string_view(settings.profile) == "-") {
    say(as_text(profile, rows, rank, host));
  } else {
    save(settings.profile, rank, as_json(profile, rows, rank, host));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft: cannot write the profile: %s\n", error.what());
}

}  // namespace weft::preload::profile
