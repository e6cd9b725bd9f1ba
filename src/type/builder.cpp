#include "weft/builder.hpp"

#include "type/assemble.hpp"
#include "weft/constructors.hpp"

namespace weft {

TypeBuilder& TypeBuilder::add(const Type& type, Count count, Count displacement,
                              std::optional<Count> stride) {
  detail::require_not_negative("add", "count", count);
  const Count extent = detail::part_node("add", type).extent;
  try {
    detail::summarize(detail::Strided{type, count, 1, stride.value_or(extent), displacement});
  } catch (const Error& error) {
    detail::fail_in(error, "add with count {}, displacement {} and stride {}", count, displacement,
                    stride.value_or(extent));
  }
  if (count > 1 && stride.value_or(extent) != extent) {
    pieces_.push_back({hvector(count, 1, *stride, type), 1, displacement});
  } else {
    pieces_.push_back({type, count, displacement});
  }
  return *this;
}

Type TypeBuilder::build() const {
  std::vector<Count> counts;
  std::vector<Count> displacements;
  std::vector<Type> types;
  for (const Piece& piece : pieces_) {
    counts.push_back(piece.count);
    displacements.push_back(piece.displacement);
    types.push_back(piece.type);
  }
  return structure(counts, displacements, types);
}

}  // namespace weft
