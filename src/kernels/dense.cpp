#include "kernels/dense.hpp"

#include "kernels/dense_combine.hpp"
#include "kernels/dense_recode.hpp"
#include "kernels/isa.hpp"

namespace weft::detail {
namespace {

static_assert(is_first_table, "some loops would be missing");

DenseKernels choose_kernels() noexcept {
  DenseKernels kernels{};
  install_combining(kernels);
  install_recoding(kernels);
#if defined(__x86_64__)
  if (active_isa() >= Isa::avx512) {
    install_dense_avx512(kernels);
  } else if (active_isa() >= Isa::avx2) {
    install_dense_avx2(kernels);
  }
#endif
  return kernels;
}

}  // namespace

const DenseKernels& dense_kernels() noexcept {
  static const DenseKernels kernels = choose_kernels();
  return kernels;
}

}  // namespace weft::detail
