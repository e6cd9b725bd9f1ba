#pragma once

#include <cstddef>
#include <cstdint>

// Files built for wider instruction sets include this, so it holds no inline code.
namespace weft::bench {

enum class Direction : std::uint8_t { pack, unpack };

/// What a hand loop learns only at run time. Its block sizes are compiled in.
struct Shape {
  std::int64_t counts[3]{};   ///< Loop bounds, the outermost first.
  std::int64_t strides[3]{};  ///< In bytes, for the loops whose stride is not compiled in.
  const std::int32_t* offsets = nullptr;
  const std::int32_t* lengths = nullptr;
};

using HandLoop = void (*)(const std::byte* from, std::byte* to, const Shape& shape);

struct HandLoops {
  HandLoop pack;
  HandLoop unpack;
};

}  // namespace weft::bench
