#include "kernels/portable/matrices.hpp"

#include "kernels/move_table.hpp"

namespace weft::detail::avx2 {

void add_matrices(MoveTable& table) noexcept { add_matrix_kernels<32>(table); }

}  // namespace weft::detail::avx2
