#include "plain_form.hpp"

#include <algorithm>
#include <climits>
#include <vector>

#include "weft/constructors.hpp"
#include "weft/contents.hpp"

// Every product here is a displacement within a valid type, so none overflows.
namespace weft::bridge {
namespace {

Type repeat(Count count, Count stride, const Type& type) {
  const Type item = resized(type, 0, stride);
  if (count <= INT_MAX) {
    return contiguous(count, item);
  }
  constexpr Count chunk = Count{1} << 30U;
  const Count chunks = (count - 1) / chunk;
  return structure({chunks, count - chunks * chunk}, {0, chunks * chunk * stride},
                   {contiguous(chunk, item), item});
}

Type plain_list(const Contents& in) {
  const bool one_length =
      in.combiner == Combiner::indexed_block || in.combiner == Combiner::hindexed_block;
  const bool one_type = in.combiner != Combiner::structure;
  const Count blocks = in.integers[0];
  std::vector<Count> lengths;
  std::vector<Count> displacements;
  std::vector<Type> types;
  for (Count i = 0; i < blocks; ++i) {
    const Type& type = in.types[one_type ? 0 : i];
    const Count length = in.integers[one_length ? 1 : 1 + i];
    if (length > 0 && type.size() > 0) {
      lengths.push_back(length);
      displacements.push_back(in.addresses.empty()
                                  ? in.integers[in.integers.size() - blocks + i] * type.extent()
                                  : in.addresses[i]);
      types.push_back(type);
    }
  }
  if (one_type && std::ranges::max(lengths) <= INT_MAX) {
    return hindexed(lengths, displacements, in.types[0]);
  }
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (lengths[i] > INT_MAX) {
      types[i] = contiguous(std::exchange(lengths[i], 1), types[i]);
    }
  }
  return structure(lengths, displacements, types);
}

Type plain_subarray(const Contents& in) {
  const Count dimensions = in.integers[0];
  const bool c_order = static_cast<Order>(in.integers.back()) == Order::c;
  Type result = in.types[0];
  Count stride = result.extent();
  Count start = 0;
  for (Count step = 0; step < dimensions; ++step) {
    const Count size_at = 1 + (c_order ? dimensions - 1 - step : step);
    result = repeat(in.integers[size_at + dimensions], stride, result);
    start += in.integers[size_at + 2 * dimensions] * stride;
    stride *= in.integers[size_at];
  }
  return structure({1}, {start}, {result});
}

/// In each dimension, the process owns every `processes`-th block, and the last may be short.
Type plain_darray(const Contents& in) {
  const Count dimensions = in.integers[2];
  const auto argument = [&](int list, Count dimension) {
    return in.integers[3 + list * dimensions + dimension];
  };
  std::vector<Count> coordinates(dimensions);
  for (Count dimension = dimensions, rank = in.integers[1]; dimension-- > 0;) {
    coordinates[dimension] = rank % argument(3, dimension);
    rank /= argument(3, dimension);
  }
  const bool c_order = static_cast<Order>(in.integers.back()) == Order::c;
  Type result = in.types[0];
  Count stride = result.extent();
  for (Count step = 0; step < dimensions; ++step) {
    const Count dimension = c_order ? dimensions - 1 - step : step;
    const Count size = argument(0, dimension);
    const auto distribution = static_cast<Distribution>(argument(1, dimension));
    const Count darg = argument(2, dimension);
    const Count processes = argument(3, dimension);
    const Count block = distribution == Distribution::none     ? size
                        : darg != default_darg_integer         ? std::min(darg, size)
                        : distribution == Distribution::cyclic ? 1
                                                               : (size - 1) / processes + 1;
    const Count own = coordinates[dimension];
    const Count blocks = ((size - 1) / block - own) / processes + 1;
    const Count last = (own + (blocks - 1) * processes) * block;
    const Type tail = repeat(std::min(block, size - last), stride, result);
    result = blocks == 1 ? structure({1}, {last * stride}, {tail})
                         : structure({1, 1}, {own * block * stride, last * stride},
                                     {repeat(blocks - 1, processes * block * stride,
                                             repeat(block, stride, result)),
                                      tail});
    stride *= size;
  }
  return result;
}

}  // namespace

Type plain_form(const Type& type) {
  const Contents in = contents(type);
  const Type& part = in.types[0];
  switch (in.combiner) {
    case Combiner::contiguous:
      return repeat(in.integers[0], part.extent(), part);
    case Combiner::vector:
      return repeat(in.integers[0], in.integers[0] > 1 ? in.integers[2] * part.extent() : 0,
                    contiguous(in.integers[1], part));
    case Combiner::hvector:
      return repeat(in.integers[0], in.addresses[0], contiguous(in.integers[1], part));
    case Combiner::subarray:
      return plain_subarray(in);
    case Combiner::dup:
    case Combiner::resized:
      return part;
    case Combiner::darray:
      return plain_darray(in);
    default:
      return plain_list(in);
  }
}

}  // namespace weft::bridge
