#include "kernels/portable/blocks.hpp"

#include "kernels/avx512/lines.hpp"
#include "kernels/move_table.hpp"
#include "kernels/portable/masked.hpp"
#include "kernels/portable/wide.hpp"

namespace weft::detail::avx512 {

void add_blocks(MoveTable& table) noexcept {
  add_block_kernels<MaskCopier<Lines>>(table);
  add_wide_kernels<line_bytes>(table);
  add_masked_kernels<Lines>(table);
}

}  // namespace weft::detail::avx512
