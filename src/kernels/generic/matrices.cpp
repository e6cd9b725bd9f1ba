#include "kernels/portable/matrices.hpp"

#include "kernels/move_table.hpp"

namespace weft::detail::generic {

void add_matrices(MoveTable& table) noexcept { add_matrix_kernels<16>(table); }

}  // namespace weft::detail::generic
