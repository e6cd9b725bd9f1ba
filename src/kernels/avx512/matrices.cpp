#include "kernels/portable/matrices.hpp"

#include "kernels/move_table.hpp"
#include "kernels/portable/streams.hpp"

namespace weft::detail::avx512 {

void add_matrices(MoveTable& table) noexcept {
  add_matrix_kernels<64>(table);
  // Bytes cross lanes only with VBMI.
  add_stream_kernels_from<1, line_bytes, line_bytes>(table);
}

}  // namespace weft::detail::avx512
