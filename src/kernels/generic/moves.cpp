#include "kernels/move_table.hpp"
#include "kernels/portable/blocks.hpp"
#include "kernels/portable/passes.hpp"

namespace weft::detail::generic {

void add_moves(MoveTable& table) noexcept {
  add_passes<1, 16>(table);
  add_blocks<ClassCopier<16>>(table);
}

}  // namespace weft::detail::generic
