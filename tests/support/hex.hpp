#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace weft::test {

/// Two digits to a byte, with spaces between bytes as you like.
inline std::vector<std::byte> from_hex(std::string_view text) {
  std::vector<std::byte> bytes;
  for (std::size_t at = 0; at < text.size(); at += text[at] == ' ' ? 1 : 2) {
    if (text[at] != ' ') {
      bytes.push_back(
          static_cast<std::byte>(std::stoi(std::string(text.substr(at, 2)), nullptr, 16)));
    }
  }
  return bytes;
}

}  // namespace weft::test
