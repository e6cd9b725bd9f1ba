#include "devices.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "symbols.hpp"

namespace weft::preload {

bool look_for_devices() noexcept {
  // NVIDIA, AMD, any GPU under Windows, and Intel's and others' compute nodes.
  constexpr std::array files = {"/dev/nvidiactl", "/dev/kfd", "/dev/dxg", "/dev/dri"};
  return gpu_driver_loaded() ||
         std::ranges::any_of(files, [](const char* file) { return access(file, F_OK) == 0; });
}

bool gpu_driver_loaded() noexcept {
  static constinit std::atomic<unsigned long long> clean_at{0};
  static constinit std::atomic<bool> found{false};
  if (found.load(std::memory_order_relaxed)) {
    return true;
  }
  const unsigned long long loads = load_count();
  if (loads == clean_at.load(std::memory_order_relaxed)) {
    return false;
  }
  if (is_loaded({"libcuda.so", "libhsa-runtime", "libamdhip", "libze_intel_gpu"})) {
    found.store(true, std::memory_order_relaxed);
    return true;
  }
  clean_at.store(loads, std::memory_order_relaxed);
  return false;
}

}  // namespace weft::preload
