#pragma once

#include <bit>
#include <cstdint>

#include "weft/export.h"

namespace weft {

/// binary64 takes 8 bytes. x87, the 80-bit format, and binary128 take 16.
enum class LongDouble : std::uint8_t { binary64, x87, binary128 };

/// How a packed stream stores its values. The defaults are MPI's external32.
struct Representation {
  std::endian byte_order = std::endian::big;
  int long_size = 4;
  int bool_size = 1;
  int wchar_size = 2;
  LongDouble long_double = LongDouble::binary128;

  friend constexpr bool operator==(const Representation&, const Representation&) = default;
};

inline constexpr Representation external32{};

/// This machine's, to send to a peer.
WEFT_API Representation native_representation() noexcept;

}  // namespace weft
