#pragma once

#include <functional>

#include "support/random.hpp"
#include "weft/type.hpp"

// Layouts aimed at the kernels, with long repeats and odd tails.
namespace weft::test {

struct Shape {
  Type type;
  Count count = 1;
};

/// Structs of one to four fields of every order of widths: strided, listed, and in two loops.
/// Then strided runs of every short length.
void for_each_mix_of_widths(Random& random, const std::function<void(const Shape&)>& visit);

Shape short_period(Random& random);
/// Too sparse for byte permutes, which elsewhere take the place of the shuffles.
Shape far_apart_clusters(Random& random);
/// Short and long blocks of one item that has gaps.
Shape uneven_blocks(Random& random);
Shape array_elements(Random& random);
Shape blocks(Random& random);
Shape ragged_list(Random& random);
Shape columns(Random& random);

}  // namespace weft::test
