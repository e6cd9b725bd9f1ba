#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "weft/constructors.hpp"
#include "weft/contents.hpp"

namespace weft::test {

/// A tree of constructor calls. Each kind uses the fields that are named like its arguments.
struct Description {
  Combiner kind = Combiner::named;
  Predefined predefined = Predefined::datatype_null;
  Count count = 0;
  Count blocklength = 0;
  Count stride = 0;
  Count lb = 0;
  Count extent = 0;
  Count rank = 0;  ///< A darray's size is `count`, and its gsizes are `sizes`.
  std::vector<Count> blocklengths{};
  std::vector<Count> displacements{};
  std::vector<Count> sizes{};
  std::vector<Count> subsizes{};
  std::vector<Count> starts{};
  std::vector<Count> psizes{};
  std::vector<Distribution> distributions{};
  std::vector<Darg> dargs{};
  Order order = Order::c;
  std::vector<Description> parts{};  ///< One, or a struct's types.
};

/// Calls weft's constructors.
Type to_type(const Description& description);

/// Written by the tests, not by weft.
std::string to_notation(const Description& description);
std::ostream& operator<<(std::ostream& out, const Description& description);

/// The description of a type, by `contents`, so that the oracle can serve a type written by hand.
Description describe(const Type& type);

}  // namespace weft::test
