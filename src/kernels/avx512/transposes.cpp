#include "kernels/portable/transposes.hpp"

#include "kernels/move_table.hpp"

namespace weft::detail::avx512 {

void add_transposes(MoveTable& table) noexcept { add_matrix_kernels<64>(table); }

}  // namespace weft::detail::avx512
