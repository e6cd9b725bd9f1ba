#include "kernels/portable/matrices.hpp"

#include "kernels/move_table.hpp"

namespace weft::detail::avx512 {

void add_matrices(MoveTable& table) noexcept { add_matrix_kernels<64>(table); }

}  // namespace weft::detail::avx512
