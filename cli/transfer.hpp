#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "file.hpp"
#include "weft/buffer.hpp"
#include "weft/representation.hpp"
#include "weft/type.hpp"

// What pack and unpack share.
namespace weft::cli {

/// The packed bytes to move between two looks at the clock.
inline constexpr Count chunk_bytes = Count{8} << 20U;

struct TransferOptions {
  std::string type;
  Count count = 1;
  Count base = 0;
  std::string memory;
  std::string packed;
  std::optional<std::string> range;
  bool external32 = false;
};

/// All but -i and -o.
std::vector<Argument> transfer_arguments(TransferOptions& options);

/// The options, checked. No file has been opened for writing yet.
struct Transfer {
  explicit Transfer(const TransferOptions& options);

  /// Throws unless all the data lies in `mapping`.
  [[nodiscard]] Buffer memory(const Mapping& mapping, const std::string& path) const;

  Type type;
  Count count;
  Count base;
  std::optional<Representation> representation;
  ByteRange range;
  Count memory_size = 0;  ///< The shortest MEMORY that holds the data.
};

}  // namespace weft::cli
