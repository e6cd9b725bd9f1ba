#include "engine/parallel.hpp"

#include <algorithm>

// All of the library's OpenMP is here, and this file also compiles without it.
#ifdef _OPENMP
#include <omp.h>
#endif

namespace weft::detail {

#ifdef _OPENMP
void run_threads(ByteRange range, int threads, Count granule, RangeBody body,
                 const void* context) noexcept {
  // An OpenMP runtime that cannot start a thread ends the program, so it is never asked for more
  // than a few for each processor.
  const auto parts = static_cast<int>(std::min<Count>(
      {threads, Count{4} * omp_get_num_procs(), range.size() / tuning.bytes_per_thread}));
  const auto cut = [&](int part) {
    const Count even = range.first + range.size() / parts * part;
    return part == parts ? range.end : std::max(range.first, even - even % granule);
  };
#pragma omp parallel for num_threads(parts) schedule(static)
  for (int part = 0; part < parts; ++part) {
    if (cut(part) < cut(part + 1)) {
      body(context, {cut(part), cut(part + 1)});
    }
  }
}
#else
void run_threads(ByteRange range, int /*threads*/, Count /*granule*/, RangeBody body,
                 const void* context) noexcept {
  body(context, range);
}
#endif

}  // namespace weft::detail
