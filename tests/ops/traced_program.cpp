// Does one thing of each kind that can be traced, and prints nothing by itself.

#include <array>

#include "weft/constructors.hpp"
#include "weft/copy.hpp"
#include "weft/cursor.hpp"
#include "weft/pack.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): an exception should fail the test.
int main() {
  const weft::Type type = weft::vector(4, 1, 2, weft::Predefined::int_);
  std::array<int, 8> memory{};
  std::array<int, 8> other{};
  weft::pack(type, 1, memory, other);
  weft::unpack(type, 1, other, memory);
  weft::copy(type, 1, memory, other);
  weft::PackCursor(type, 1, memory).seek(5);
}
