#include <cstdint>

#include "fuzz/checks.hpp"
#include "weft/error.hpp"
#include "weft/notation.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  weft::Type type;
  try {
    type = weft::parse({reinterpret_cast<const char*>(data), size});
  } catch (const weft::Error&) {
    return 0;
  }
  weft::test::check_fuzzed_type(type);
  return 0;
}
