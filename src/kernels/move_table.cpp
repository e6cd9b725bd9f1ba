#include "kernels/move_table.hpp"

namespace weft::detail {

MoveTable move_table_for(Isa isa, Vendor vendor) noexcept {
  MoveTable table{};
  table.isa = isa;
  table.vendor = vendor;
  generic::add_passes(table);
  generic::add_sized(table);
  generic::add_blocks(table);
  generic::add_matrices(table);
#ifdef __x86_64__
  if (isa >= Isa::avx2) {
    avx2::add_blocks(table);
    avx2::add_matrices(table);
    avx2::add_shuffles(table);
  }
  if (isa >= Isa::avx512) {
    avx512::add_blocks(table);
    avx512::add_matrices(table);
  }
  if (isa >= Isa::avx512_vbmi) {
    avx512::add_permutes(table);
  }
#endif
  return table;
}

const MoveTable& active_move_table() noexcept {
  static const MoveTable table = move_table_for(active_isa(), cpu_vendor());
  return table;
}

}  // namespace weft::detail
