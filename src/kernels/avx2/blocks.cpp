#include "kernels/portable/blocks.hpp"

#include "kernels/move_table.hpp"
#include "kernels/portable/wide.hpp"

namespace weft::detail::avx2 {

void add_blocks(MoveTable& table) noexcept {
  add_block_kernels<ClassCopier<32>>(table);
  add_wide_kernels<32>(table);
}

}  // namespace weft::detail::avx2
