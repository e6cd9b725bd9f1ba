#include "workloads/workload.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace weft::bench {

std::vector<std::int32_t> random_list(Count count, Count range) {
  std::vector<std::int32_t> list(range);
  std::iota(list.begin(), list.end(), 0);
  std::mt19937_64 random(range);
  for (Count i = 0; i < count; ++i) {
    std::swap(list[i], list[i + random() % (range - i)]);
  }
  return {list.begin(), list.begin() + count};
}

std::vector<std::int32_t> scaled(std::vector<std::int32_t> list, int factor) {
  for (std::int32_t& entry : list) {
    entry *= factor;
  }
  return list;
}

}  // namespace weft::bench
