#include "kernels/avx512/lines.hpp"
#include "kernels/move_table.hpp"
#include "kernels/portable/blocks.hpp"

namespace weft::detail::avx512 {

void add_moves(MoveTable& table) noexcept { add_blocks<MaskCopier<Lines>>(table); }

}  // namespace weft::detail::avx512
