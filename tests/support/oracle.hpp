#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "support/description.hpp"

// The standard's typemap, written out entry by entry. It shares no code and no table with src/.
namespace weft::test {

struct Entry {
  Predefined type;  ///< Never a pair: that is two entries.
  Count displacement;
  Count size;

  friend bool operator==(const Entry&, const Entry&) = default;
};

struct Typemap {
  std::vector<Entry> entries;  ///< The data, in packed order.
  std::vector<Entry> markers;
  Count size = 0;
  Count lb = 0;
  Count extent = 0;
  Count true_lb = 0;
  Count true_ub = 0;
  Count alignment = 1;
};

/// The typemap of that many items. Their data lie from its true_lb to its true_ub.
Typemap expand(const Description& description, Count items = 1);

/// The displacement of each byte of the packed stream.
std::vector<Count> byte_displacements(const Typemap& typemap);

/// Whether some byte is in two entries.
bool overlaps(const Typemap& typemap);

/// `origin` is the address of displacement 0, and may lie outside the buffer.
std::vector<std::byte> reference_pack(const Typemap& typemap, const void* origin);
void reference_unpack(const Typemap& typemap, std::span<const std::byte> stream, void* origin);

}  // namespace weft::test
