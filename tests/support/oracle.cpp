#include "support/oracle.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>

namespace weft::test {
namespace {

using enum Predefined;

struct Shape {
  Count size;
  Count alignment;
};

Shape shape_of(Predefined type) {
  // clang-format off
  switch (type) {
    case byte: case packed: case char_: case signed_char: case unsigned_char: case int8_t:
    case uint8_t: case c_bool: case cxx_bool: case character: case logical1: case integer1:
      return {1, 1};
    case short_: case unsigned_short: case int16_t: case uint16_t: case short_float: case logical2:
    case integer2: case real2:
      return {2, 2};
    case wchar: case int_: case unsigned_: case int32_t: case uint32_t: case float_: case logical:
    case integer: case real: case logical4: case integer4: case real4:
      return {4, 4};
    case aint: case offset: case count: case long_: case unsigned_long: case long_long:
    case unsigned_long_long: case int64_t: case uint64_t: case double_: case double_precision:
    case logical8: case integer8: case real8:
      return {8, 8};
    case int128_t: case uint128_t: case logical16: case integer16: case real16:
      return {16, 16};
    case long_double:
      return {sizeof(long double), alignof(long double)};
    case c_short_float_complex: case cxx_short_float_complex: case complex4:
      return {4, 2};
    case c_float_complex: case cxx_float_complex: case complex: case complex8:
      return {8, 4};
    case c_double_complex: case cxx_double_complex: case double_complex: case complex16:
      return {16, 8};
    case complex32:
      return {32, 16};
    case c_long_double_complex: case cxx_long_double_complex:
      return {2 * sizeof(long double), alignof(long double)};
    default:
      return {0, 1};
  }
  // clang-format on
}

struct PairType {
  Predefined pair;
  Predefined value;
  Predefined index;
};

constexpr PairType pair_types[] = {
    {float_int, float_, int_},
    {double_int, double_, int_},
    {long_int, long_, int_},
    {two_int, int_, int_},
    {short_int, short_, int_},
    {long_double_int, long_double, int_},
    {two_real, real, real},
    {two_double_precision, double_precision, double_precision},
    {two_integer, integer, integer},
    {two_complex, complex, complex},
    {two_double_complex, double_complex, double_complex},
};

void add_predefined(Typemap& map, Predefined type) {
  for (const auto& [pair, value, index] : pair_types) {
    if (type == pair) {
      Count displacement = shape_of(value).size;
      while (displacement % shape_of(index).alignment != 0) {
        ++displacement;
      }
      map.entries = {{value, 0, shape_of(value).size}, {index, displacement, shape_of(index).size}};
      return;
    }
  }
  (type == lb || type == ub ? map.markers : map.entries).push_back({type, 0, shape_of(type).size});
}

void add_block(Typemap& map, const Typemap& part, Count items, Count displacement) {
  for (Count item = 0; item < items; ++item) {
    const Count shift = displacement + item * part.extent;
    for (const Entry& entry : part.entries) {
      map.entries.push_back({entry.type, entry.displacement + shift, entry.size});
    }
    for (const Entry& entry : part.markers) {
      map.markers.push_back({entry.type, entry.displacement + shift, 0});
    }
  }
}

void lower(std::optional<Count>& bound, Count value) {
  bound = std::min(bound.value_or(value), value);
}
void raise(std::optional<Count>& bound, Count value) {
  bound = std::max(bound.value_or(value), value);
}

void work_out_bounds(Typemap& map) {
  std::optional<Count> low;
  std::optional<Count> high;
  for (const Entry& entry : map.entries) {
    map.size += entry.size;
    map.alignment = std::max(map.alignment, shape_of(entry.type).alignment);
    lower(low, entry.displacement);
    raise(high, entry.displacement + entry.size);
  }
  map.true_lb = low.value_or(0);
  map.true_ub = high.value_or(0);
  std::optional<Count> lb_marker;
  std::optional<Count> ub_marker;
  for (const Entry& marker : map.markers) {
    lower(low, marker.displacement);
    raise(high, marker.displacement);
    if (marker.type == lb) {
      lower(lb_marker, marker.displacement);
    } else {
      raise(ub_marker, marker.displacement);
    }
  }
  map.lb = lb_marker.value_or(low.value_or(0));
  map.extent = ub_marker.value_or(high.value_or(0)) - map.lb;
  while (!ub_marker && map.extent % map.alignment != 0) {
    ++map.extent;
  }
}

bool picks(const Description& array, std::size_t dimension, Count index) {
  if (array.kind == Combiner::subarray) {
    return index >= array.starts[dimension] &&
           index < array.starts[dimension] + array.subsizes[dimension];
  }
  Count rank = array.rank;
  for (std::size_t later = array.psizes.size() - 1; later > dimension; --later) {
    rank /= array.psizes[later];
  }
  const Count processes = array.psizes[dimension];
  Count blocklength = array.sizes[dimension];
  if (array.distributions[dimension] == Distribution::block) {
    blocklength = array.dargs[dimension].value_or((blocklength + processes - 1) / processes);
  } else if (array.distributions[dimension] == Distribution::cyclic) {
    blocklength = array.dargs[dimension].value_or(1);
  }
  return index / blocklength % processes == rank % processes;
}

/// Asks of every element of the whole array whether it is picked.
void add_array(Typemap& map, const Description& array, const Typemap& part) {
  const std::size_t dimensions = array.sizes.size();
  Count total = 1;
  for (const Count size : array.sizes) {
    total *= size;
  }
  for (Count position = 0; position < total; ++position) {
    bool picked = true;
    Count rest = position;
    for (std::size_t step = 0; step < dimensions && picked; ++step) {
      const std::size_t dimension = array.order == Order::c ? dimensions - 1 - step : step;
      picked = picks(array, dimension, rest % array.sizes[dimension]);
      rest /= array.sizes[dimension];
    }
    add_block(map, part, picked ? 1 : 0, position * part.extent);
  }
  map.markers = {{lb, 0, 0}, {ub, total * part.extent, 0}};
}

void add_derived(Typemap& map, const Description& d, const Typemap& part) {
  const bool in_extents = d.kind == Combiner::vector || d.kind == Combiner::indexed ||
                          d.kind == Combiner::indexed_block;
  const Count unit = in_extents ? part.extent : 1;
  switch (d.kind) {
    case Combiner::contiguous:
      return add_block(map, part, d.count, 0);
    case Combiner::vector:
    case Combiner::hvector:
      for (Count block = 0; block < d.count; ++block) {
        add_block(map, part, d.blocklength, block * d.stride * unit);
      }
      return;
    case Combiner::subarray:
    case Combiner::darray:
      return add_array(map, d, part);
    case Combiner::resized:
      map.entries = part.entries;
      map.markers = {{lb, d.lb, 0}, {ub, d.lb + d.extent, 0}};
      return;
    case Combiner::dup:
      return add_block(map, part, 1, 0);
    default:
      for (std::size_t block = 0; block < d.displacements.size(); ++block) {
        add_block(map, part, d.blocklengths.empty() ? d.blocklength : d.blocklengths[block],
                  d.displacements[block] * unit);
      }
  }
}

std::byte* address(const void* origin, Count displacement) {
  return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(origin) + displacement);
}

}  // namespace

Typemap expand(const Description& description, Count items) {
  Typemap map;
  if (items != 1) {
    add_block(map, expand(description), items, 0);
  } else if (description.kind == Combiner::named) {
    add_predefined(map, description.predefined);
  } else if (description.kind == Combiner::structure) {
    for (std::size_t member = 0; member < description.parts.size(); ++member) {
      add_block(map, expand(description.parts[member]), description.blocklengths[member],
                description.displacements[member]);
    }
  } else {
    add_derived(map, description, expand(description.parts[0]));
  }
  work_out_bounds(map);
  return map;
}

std::vector<Count> byte_displacements(const Typemap& typemap) {
  std::vector<Count> displacements;
  displacements.reserve(typemap.size);
  for (const Entry& entry : typemap.entries) {
    for (Count within = 0; within < entry.size; ++within) {
      displacements.push_back(entry.displacement + within);
    }
  }
  return displacements;
}

bool overlaps(const Typemap& typemap) {
  std::vector<Entry> sorted = typemap.entries;
  std::ranges::sort(sorted, {}, &Entry::displacement);
  return std::ranges::adjacent_find(sorted, [](const Entry& first, const Entry& second) {
           return first.displacement + first.size > second.displacement;
         }) != sorted.end();
}

std::vector<std::byte> reference_pack(const Typemap& typemap, const void* origin) {
  std::vector<std::byte> stream(typemap.size);
  std::byte* next = stream.data();
  for (const Entry& entry : typemap.entries) {
    std::memcpy(next, address(origin, entry.displacement), entry.size);
    next += entry.size;
  }
  return stream;
}

void reference_unpack(const Typemap& typemap, std::span<const std::byte> stream, void* origin) {
  const std::byte* next = stream.data();
  for (const Entry& entry : typemap.entries) {
    std::memcpy(address(origin, entry.displacement), next, entry.size);
    next += entry.size;
  }
}

}  // namespace weft::test
