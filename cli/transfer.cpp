#include "transfer.hpp"

#include <fmt/core.h>

#include "input.hpp"
#include "weft/pack.hpp"

namespace weft::cli {

std::vector<Argument> transfer_arguments(TransferOptions& options) {
  return {
      type_argument(options.type),
      count_argument(options.count),
      {"--base", &options.base, "The byte of MEMORY that is displacement 0 (default 0)", "B"},
      {"--range", &options.range, "Only these packed bytes, without END; PACKED holds just them",
       "FIRST:END"},
      {"--external32", &options.external32, "PACKED is in external32"},
  };
}

Transfer::Transfer(const TransferOptions& options)
    : type(read_type(options.type)),
      count(options.count),
      base(options.base),
      representation(options.external32 ? std::optional(external32) : std::nullopt) {
  const Count size = packed_size(type, count, representation);
  range = options.range ? read_range(*options.range) : ByteRange{0, size};
  if (range.first < 0 || range.first > range.end || range.end > size) {
    throw std::runtime_error(fmt::format("--range {}:{} is not a part of the packed bytes, 0:{}",
                                         range.first, range.end, size));
  }

  if (size > 0) {
    const ByteRange span = type.span(count);
    if (const __int128_t least_base = -__int128_t{span.first}; base < least_base) {
      throw std::runtime_error(
          fmt::format("with --base {}, displacement {} lies before the start of '{}'; it needs "
                      "--base {} or more",
                      base, span.first, options.memory, least_base));
    }
    if (__builtin_add_overflow(base, span.end, &memory_size)) {
      throw std::runtime_error(
          fmt::format("--base {} plus displacement {} overflows 64 bits", base, span.end));
    }
  }

  const auto memory_file = find_file(options.memory);
  const auto packed_file = find_file(options.packed);
  if (memory_file && packed_file && same_file(*memory_file, *packed_file)) {
    throw std::runtime_error(fmt::format("MEMORY '{}' and PACKED '{}' are the same file",
                                         options.memory, options.packed));
  }
}

Buffer Transfer::memory(const Mapping& mapping, const std::string& path) const {
  const Count size = std::ssize(mapping.bytes());
  if (size < memory_size) {
    throw std::runtime_error(fmt::format(
        "MEMORY '{}' is too small: it has {} bytes, and --count {} at --base {} needs {}", path,
        size, count, base, memory_size));
  }
  return {mapping.bytes().data(), size, base};
}

}  // namespace weft::cli
