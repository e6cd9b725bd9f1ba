#include "kernels/portable/matrices.hpp"

#include <immintrin.h>

#include "kernels/move_table.hpp"
#include "kernels/portable/streams.hpp"

namespace weft::detail::avx512 {
namespace {

struct StreamedStores {
  template <typename Row>
  static void put(Address target, const Row& row) noexcept {
    _mm512_stream_si512(reinterpret_cast<__m512i*>(target), reinterpret_cast<__m512i>(row));
  }
  /// Orders them before later stores, such as the one that tells another thread of the bytes.
  static void finish() noexcept { _mm_sfence(); }
};

}  // namespace

void add_matrices(MoveTable& table) noexcept {
  add_matrix_kernels<line_bytes, StreamedStores>(table);
  // Bytes cross lanes only with VBMI.
  add_stream_kernels_from<1, line_bytes, line_bytes>(table);
}

}  // namespace weft::detail::avx512
