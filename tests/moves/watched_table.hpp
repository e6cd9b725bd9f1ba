#pragma once

#include <string>
#include <vector>

#include "kernels/move_table.hpp"

namespace weft::test {

/// A table whose kernels note that they ran and then call those of `real`. There is one at a time.
/// Kernels that the second table has too count as reached: better ones may take all their layouts.
detail::MoveTable watched(const detail::MoveTable& real,
                          const detail::MoveTable& checked_elsewhere);

/// The slots of that table whose kernels never ran.
std::vector<std::string> unreached_kernels();

/// Adds the kernels that are written for AVX-512, on a model of its instructions that any CPU runs.
void add_modelled_avx512(detail::MoveTable& table);

}  // namespace weft::test
