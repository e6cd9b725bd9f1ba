#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "measure/result.hpp"

// Results by layout, for trials of "weft", "hand" and "limit" whose group is a family.
namespace weft::bench {

/// A row of a table: one layout, one family, or all layouts.
struct Selection {
  std::string title;
  std::vector<Result> results;
  bool summary = false;

  /// The geometric mean of `contender`'s time over the hand loop's, for `operation` or for both.
  [[nodiscard]] double mean(std::string_view contender, std::string_view operation = {}) const;
};

/// Each layout, then each group, then "all".
std::vector<Selection> layouts_and_means(std::span<const Result> results);

/// Pack and unpack apart, with nanoseconds and the kernel.
std::string detailed_table(std::span<const Result> results, bool with_targets);

/// The speed target of a summary row, with a mark if it is missed. Empty for other rows.
std::string target_text(const Selection& row);

/// The instruction set and the hand loops' flags, in one line.
std::string conditions();

}  // namespace weft::bench
