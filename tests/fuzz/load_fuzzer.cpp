#include <cstdint>

#include "fuzz/checks.hpp"
#include "weft/error.hpp"
#include "weft/serialize.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  weft::Type type;
  try {
    type = weft::deserialize(std::as_bytes(std::span(data, size)));
  } catch (const weft::Error&) {
    return 0;
  }
  weft::test::check_fuzzed_type(type);
  return 0;
}
