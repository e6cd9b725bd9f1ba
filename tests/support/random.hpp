#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

#include "weft/count.hpp"

namespace weft::test {

/// SplitMix64: the same values from a seed on every platform.
class Random {
 public:
  explicit Random(std::uint64_t seed, int scale = 100) : state_(seed), scale_(scale) {}

  /// How large a case should be, from 0 to 100. A failing property is tried again with less.
  [[nodiscard]] int scale() const { return scale_; }

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31U);
  }

  /// Both ends are included.
  Count between(Count low, Count high) {
    return low + static_cast<Count>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }

  bool percent(int chance) { return between(0, 99) < chance; }

  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[bits() % choices.size()];
  }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

  template <typename T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t left = values.size(); left > 1; --left) {
      std::swap(values[left - 1], values[bits() % left]);
    }
  }

  void fill(std::span<std::byte> bytes) {
    std::uint64_t word = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
      word = index % 8 == 0 ? bits() : word >> 8U;
      bytes[index] = static_cast<std::byte>(word);
    }
  }

 private:
  std::uint64_t state_;
  int scale_;
};

}  // namespace weft::test
