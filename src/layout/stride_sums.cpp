#include "layout/stride_sums.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace weft::detail {
namespace {

Wide lowest_multiple(Multiples multiples) noexcept {
  return Wide{multiples.stride} * (multiples.stride < 0 ? multiples.most : multiples.least);
}

/// By Euclid's algorithm, for two numbers with no common factor. It may be negative.
Wide inverse_modulo(Count value, Count modulus) noexcept {
  Wide factor = 1;
  Wide next_factor = 0;
  while (modulus != 0) {
    factor = std::exchange(next_factor, factor - value / modulus * next_factor);
    value = std::exchange(modulus, value % modulus);
  }
  return factor;
}

}  // namespace

StrideSums::StrideSums(Multiples first, Multiples second, Wide after, Wide before) noexcept
    : unit_(std::gcd(first.stride, second.stride)),
      a_(std::abs(first.stride) / unit_),
      b_(std::abs(second.stride) / unit_),
      inverse_(inverse_modulo(a_, b_)),
      last_i_(Wide{first.most} - first.least),
      last_j_(Wide{second.most} - second.least),
      lowest_(lowest_multiple(first) + lowest_multiple(second)),
      first_(std::max<Wide>(floor_divide(after - lowest_, unit_) + 1, 0)),
      end_(std::min(floor_divide(before - 1 - lowest_, unit_), last_i_ * a_ + last_j_ * b_) + 1) {}

bool StrideSums::is_sum(Wide k) const noexcept {
  // The limits of j confine i to a range, and k fixes it modulo b.
  const Wide least = std::max<Wide>(-floor_divide(last_j_ * b_ - k, a_), 0);
  const Wide most = std::min(k / a_, last_i_);
  const Wide some_i = k % b_ * inverse_;
  return some_i + floor_divide(most - some_i, b_) * b_ >= least;
}

}  // namespace weft::detail
