#include "policy.hpp"

// Staging costs one more copy and cannot overlap with the transfer, so it pays where the host
// spends more than that on its blocks. The thresholds come from the exchange benchmark's `blocks`.
namespace weft::preload {
namespace {

/// Below this, hosts send a message at once and have nothing to overlap.
constexpr Count eager_bytes = 4000;

/// Above this, the staging buffers have left the caches.
constexpr Count uncached_bytes = Count{4} << 20U;

bool open_mpi_is_faster(const KnownType& known, Count count, Count bytes, Count block) noexcept {
  if (bytes <= eager_bytes) {
    return bytes < 16 * block || (bytes > 1024 && block >= 128);
  }
  // Version 5 has tight loops for plain strides, though not for lists, structs or transposes.
  return block >= 32 || (host.major_version >= 5 && count <= known.strided_up_to && block >= 4);
}

bool mpich_is_faster(Count bytes, Count block) noexcept {
  return (block >= 1024 && bytes > uncached_bytes) || (block >= 2048 && bytes > eager_bytes);
}

}  // namespace

bool host_is_faster(const KnownType& known, Count count) noexcept {
  if (count <= known.contiguous_up_to) {
    return true;  // One peer's share of a collective.
  }
  const Count bytes = count * known.size;
  return is_open_mpi ? open_mpi_is_faster(known, count, bytes, known.block_bytes)
                     : mpich_is_faster(bytes, known.block_bytes);
}

}  // namespace weft::preload
