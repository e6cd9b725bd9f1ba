// subarray and darray: both pick some indices in each dimension of an array.

#include <algorithm>

#include "type/assemble.hpp"
#include "weft/constructors.hpp"

namespace weft {

using namespace detail;

namespace {

/// Of `length` indices: `blocks` whole blocks, `period` apart from `first`, then a shorter `tail`.
struct Selection {
  Count length = 0;
  Count first = 0;
  Count blocks = 0;
  Count blocklength = 0;
  Count period = 0;
  Count tail = 0;

  [[nodiscard]] bool empty() const { return blocks * blocklength + tail == 0; }
};

// The nodes of an expansion are never shown, and do not count towards the depth. Each of them at
// least doubles the data or adds a tail, so that 64-bit sizes bound how deep they go.
Type repeated(const Type& type, Count count, Count stride) {
  if (count == 1) {
    return type;
  }
  return TypeAccess::adopt(make_node(Combiner::hvector, Strided{type, count, 1, stride}, 0));
}

/// One dimension's picks, from its first. The caller has checked that length * step fits.
Type expand(const Selection& picked, const Type& inner, Count step) {
  const Count period = picked.period * step;
  Type whole = repeated(repeated(inner, picked.blocklength, step), picked.blocks, period);
  if (picked.tail == 0) {
    return whole;
  }
  Members members{{std::move(whole), 1, 0, 0}, {inner, picked.tail, picked.blocks * period, step}};
  return TypeAccess::adopt(make_node(Combiner::structure, std::move(members), 0));
}

Type make_array(Combiner combiner, std::vector<Selection> dimensions, Order order,
                Arguments arguments) {
  if (order == Order::c) {
    std::reverse(dimensions.begin(), dimensions.end());
  }
  const TypeNode& part = usable_node(std::get<Type>(arguments.back()));
  const bool has_data = part.size > 0 && std::ranges::none_of(dimensions, &Selection::empty);
  Strided body{std::get<Type>(arguments.back()), has_data ? 1 : 0};
  Count step = part.extent;
  for (const Selection& picked : dimensions) {
    const Count next_step = checked_multiply(step, picked.length, "the extent");
    if (has_data) {
      body.type = expand(picked, body.type, step);
      body.displacement += picked.first * step;
    }
    step = next_step;
  }
  Summary summary = summarize(body);
  summary.replace_markers(0, step);
  auto node = std::make_unique<TypeNode>(combiner, std::move(body), summary, part.depth + 1);
  node->extras = std::make_unique<Extras>();
  node->extras->arguments = std::move(arguments);
  return TypeAccess::adopt(std::move(node));
}

void require_array(const char* maker, const char* argument, const IntegerList& sizes, Order order) {
  if (sizes.empty()) {
    fail(ErrorCode::invalid_argument, "{}: {} is [], but an array needs a dimension", maker,
         argument);
  }
  require_at_least(maker, argument, sizes, 0);
  if (order != Order::c && order != Order::fortran) {
    fail(ErrorCode::invalid_argument, "{}: order is {}, which is neither c nor fortran", maker,
         static_cast<int>(order));
  }
}

void require_grid(Count size, Count rank, const IntegerList& psizes) {
  if (size < 1) {
    fail(ErrorCode::invalid_argument, "darray: size is {}, but must be at least 1", size);
  }
  if (rank < 0 || rank >= size) {
    fail(ErrorCode::invalid_argument, "darray: rank is {}, but size {} allows only 0 to {}", rank,
         size, size - 1);
  }
  require_at_least("darray", "psizes", psizes, 1);
  Count product = 1;
  bool overflowed = false;
  for (std::size_t index = 0; index < psizes.size(); ++index) {
    overflowed |= __builtin_mul_overflow(product, psizes[index], &product);
  }
  if (overflowed || product != size) {
    fail(ErrorCode::invalid_argument, "darray: size is {}, but must be the product of psizes {}",
         size, abridged(psizes));
  }
}

/// Every distribution is cyclic, with this block length.
Count cyclic_blocklength(std::size_t dimension, Distribution distribution, Darg darg, Count length,
                         Count processes) {
  if (distribution == Distribution::none) {
    if (processes != 1) {
      fail(ErrorCode::invalid_argument,
           "darray: psizes[{0}] is {1}, but must be 1, as distributions[{0}] is none", dimension,
           processes);
    }
    return length;
  }
  if (darg && *darg < 1) {
    fail(ErrorCode::invalid_argument, "darray: dargs[{}] is {}, but must be default or at least 1",
         dimension, *darg);
  }
  if (distribution == Distribution::cyclic) {
    return darg.value_or(1);
  }
  if (distribution != Distribution::block) {
    fail(ErrorCode::invalid_argument,
         "darray: distributions[{}] is {}, which is not block, cyclic or none", dimension,
         static_cast<int>(distribution));
  }
  const Count least = length / processes + (length % processes > 0 ? 1 : 0);
  if (darg && *darg < least) {
    fail(ErrorCode::invalid_argument,
         "darray: dargs[{0}] is {1}, but {2} blocks of that length do not cover gsizes[{0}], which "
         "is {3}",
         dimension, *darg, processes, length);
  }
  return darg.value_or(least);
}

Selection deal(Count length, Count blocklength, Count processes, Count coordinate) {
  Count first = 0;
  if (__builtin_mul_overflow(coordinate, blocklength, &first) || first >= length) {
    return {length};
  }
  const Count left = length - first;
  Count period = 0;
  if (__builtin_mul_overflow(processes, blocklength, &period) || period >= left) {
    return {length, first, 1, std::min(blocklength, left)};
  }
  const bool last_is_whole = left % period >= blocklength;
  return {length,      first,  left / period + (last_is_whole ? 1 : 0),
          blocklength, period, last_is_whole ? 0 : left % period};
}

}  // namespace

Type subarray(Counts sizes, Counts subsizes, Counts starts, Order order, const Type& type) {
  require_same_length("subarray", "sizes", sizes.size(), "subsizes", subsizes.size());
  require_same_length("subarray", "sizes", sizes.size(), "starts", starts.size());
  part_node("subarray", type);
  const IntegerList lengths(sizes, "sizes");
  const IntegerList counts(subsizes, "subsizes");
  const IntegerList firsts(starts, "starts");
  require_array("subarray", "sizes", lengths, order);
  require_at_least("subarray", "subsizes", counts, 0);
  require_at_least("subarray", "starts", firsts, 0);
  std::vector<Selection> dimensions(lengths.size());
  for (std::size_t index = 0; index < lengths.size(); ++index) {
    if (firsts[index] > lengths[index] - counts[index]) {
      fail(
          ErrorCode::invalid_argument,
          "subarray: starts[{0}] is {1} and subsizes[{0}] is {2}, which reaches outside the array: "
          "sizes[{0}] is {3}",
          index, firsts[index], counts[index], lengths[index]);
    }
    dimensions[index] = {lengths[index], firsts[index], 1, counts[index]};
  }
  try {
    return make_array(Combiner::subarray, std::move(dimensions), order,
                      {lengths, counts, firsts, order, type});
  } catch (const Error& error) {
    fail_in(error, "subarray with sizes {}", abridged(lengths));
  }
}

Type darray(Count size, Count rank, Counts gsizes, const std::vector<Distribution>& distributions,
            const std::vector<Darg>& dargs, Counts psizes, Order order, const Type& type) {
  require_same_length("darray", "gsizes", gsizes.size(), "distributions", distributions.size());
  require_same_length("darray", "gsizes", gsizes.size(), "dargs", dargs.size());
  require_same_length("darray", "gsizes", gsizes.size(), "psizes", psizes.size());
  part_node("darray", type);
  const IntegerList lengths(gsizes, "gsizes");
  const IntegerList grid(psizes, "psizes");
  require_array("darray", "gsizes", lengths, order);
  require_grid(size, rank, grid);
  std::vector<Selection> dimensions(lengths.size());
  Count below = size;  // The grid of processes is row-major in either order.
  for (std::size_t index = 0; index < lengths.size(); ++index) {
    below /= grid[index];
    const Count blocklength =
        cyclic_blocklength(index, distributions[index], dargs[index], lengths[index], grid[index]);
    dimensions[index] = deal(lengths[index], blocklength, grid[index], rank / below % grid[index]);
  }
  try {
    return make_array(Combiner::darray, std::move(dimensions), order,
                      {size, rank, lengths, distributions, dargs, grid, order, type});
  } catch (const Error& error) {
    fail_in(error, "darray with gsizes {}", abridged(lengths));
  }
}

}  // namespace weft
