#pragma once

#include <vector>

#include "support/oracle.hpp"
#include "support/random.hpp"

namespace weft::test {

struct GeneratorOptions {
  int max_depth = 4;
  /// Limits on all the items of a sample together.
  Count max_entries = 2000;
  Count max_span = Count{1} << 20U;
  /// No byte is in two entries, so that unpacking has one right result.
  bool non_overlapping = false;
  /// Struct members may be lb and ub. Markers from resized and the arrays come regardless.
  bool markers = true;
  /// Repeats and lists are often hundreds long, as far as `max_entries` allows. Raise that too.
  bool long_repeats = false;
  /// The predefined types to build from. If empty, all that hold data.
  std::vector<Predefined> elements{};
};

/// Some items of a random type.
struct Sample {
  Description description;
  Count count = 1;
  Type type;
  Typemap typemap;  ///< Of all `count` items.
};

/// A nesting of all twelve constructors, with negative and zero strides and empty parts.
Description random_description(Random& random, const GeneratorOptions& options = {});

Sample random_sample(Random& random, const GeneratorOptions& options = {});

/// For a type written by hand.
Sample sample_of(const Type& type, Count count = 1);

/// "3 x vector(...)", for SCOPED_TRACE.
std::ostream& operator<<(std::ostream& out, const Sample& sample);

}  // namespace weft::test
