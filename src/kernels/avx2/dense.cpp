#include "kernels/dense_combine.hpp"
#include "kernels/dense_recode.hpp"

namespace weft::detail {

void install_dense_avx2(DenseKernels& kernels) noexcept {
  install_combining(kernels);
  install_recoding(kernels);
  kernels.swapping_kernel = swapping_kernel_avx2;
}

}  // namespace weft::detail
