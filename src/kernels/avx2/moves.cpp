#include "kernels/move_table.hpp"
#include "kernels/portable/blocks.hpp"
#include "kernels/portable/passes.hpp"

namespace weft::detail::avx2 {

void add_moves(MoveTable& table) noexcept {
  add_passes<32, 32>(table);
  add_blocks<ClassCopier<32>>(table);
}

}  // namespace weft::detail::avx2
