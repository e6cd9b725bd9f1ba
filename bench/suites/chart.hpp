#pragma once

#include <span>
#include <string>

#include "workloads/layout_table.hpp"

namespace weft::bench {

/// An SVG dot plot of weft, `peers` and the limit against the hand loop, a line for each row.
std::string chart(std::span<const Selection> rows, std::span<const std::string> peers);

}  // namespace weft::bench
