#include "support/description.hpp"

#include <algorithm>
#include <ostream>

namespace weft::test {
namespace {

std::string text(Count value) { return std::to_string(value); }
std::string text(Darg darg) { return darg ? text(*darg) : "default"; }
std::string text(Order order) { return order == Order::c ? "c" : "fortran"; }
std::string text(const Description& part) { return to_notation(part); }

std::string text(Distribution distribution) {
  constexpr const char* names[] = {"block", "cyclic", "none"};
  return names[static_cast<int>(distribution)];
}

template <typename T>
std::string text(const std::vector<T>& list) {
  std::string joined;
  for (const T& entry : list) {
    joined += (joined.empty() ? "" : ", ") + text(entry);
  }
  return "[" + joined + "]";
}

template <typename First, typename... Rest>
std::string call(std::string name, const First& first, const Rest&... rest) {
  name += "(" + text(first);
  ((name += ", " + text(rest)), ...);
  return name + ")";
}

}  // namespace

Type to_type(const Description& d) {
  std::vector<Type> parts;
  parts.reserve(d.parts.size());
  for (const Description& part : d.parts) {
    parts.push_back(to_type(part));
  }
  switch (d.kind) {
    case Combiner::named:
      break;
    case Combiner::dup:
      return dup(parts[0]);
    case Combiner::contiguous:
      return contiguous(d.count, parts[0]);
    case Combiner::vector:
      return vector(d.count, d.blocklength, d.stride, parts[0]);
    case Combiner::hvector:
      return hvector(d.count, d.blocklength, d.stride, parts[0]);
    case Combiner::indexed:
      return indexed(d.blocklengths, d.displacements, parts[0]);
    case Combiner::hindexed:
      return hindexed(d.blocklengths, d.displacements, parts[0]);
    case Combiner::indexed_block:
      return indexed_block(d.blocklength, d.displacements, parts[0]);
    case Combiner::hindexed_block:
      return hindexed_block(d.blocklength, d.displacements, parts[0]);
    case Combiner::structure:
      return structure(d.blocklengths, d.displacements, parts);
    case Combiner::subarray:
      return subarray(d.sizes, d.subsizes, d.starts, d.order, parts[0]);
    case Combiner::darray:
      return darray(d.count, d.rank, d.sizes, d.distributions, d.dargs, d.psizes, d.order,
                    parts[0]);
    case Combiner::resized:
      return resized(parts[0], d.lb, d.extent);
  }
  return d.predefined;
}

std::string to_notation(const Description& d) {
  switch (d.kind) {
    case Combiner::named:
      break;
    case Combiner::dup:
      return call("dup", d.parts[0]);
    case Combiner::contiguous:
      return call("contiguous", d.count, d.parts[0]);
    case Combiner::vector:
      return call("vector", d.count, d.blocklength, d.stride, d.parts[0]);
    case Combiner::hvector:
      return call("hvector", d.count, d.blocklength, d.stride, d.parts[0]);
    case Combiner::indexed:
      return call("indexed", d.blocklengths, d.displacements, d.parts[0]);
    case Combiner::hindexed:
      return call("hindexed", d.blocklengths, d.displacements, d.parts[0]);
    case Combiner::indexed_block:
      return call("indexed_block", d.blocklength, d.displacements, d.parts[0]);
    case Combiner::hindexed_block:
      return call("hindexed_block", d.blocklength, d.displacements, d.parts[0]);
    case Combiner::structure:
      return call("struct", d.blocklengths, d.displacements, d.parts);
    case Combiner::subarray:
      return call("subarray", d.sizes, d.subsizes, d.starts, d.order, d.parts[0]);
    case Combiner::darray:
      return call("darray", d.count, d.rank, d.sizes, d.distributions, d.dargs, d.psizes, d.order,
                  d.parts[0]);
    case Combiner::resized:
      return call("resized", d.parts[0], d.lb, d.extent);
  }
  return std::string(info(d.predefined).name);
}

std::ostream& operator<<(std::ostream& out, const Description& description) {
  return out << to_notation(description);
}

// The places of the arguments are those of MPI_Type_get_contents in the standard.
Description describe(const Type& type) {
  if (const auto predefined = type.predefined()) {
    return {.predefined = *predefined};
  }
  const Contents made = contents(type);
  Description d{.kind = made.combiner};
  for (const Type& part : made.types) {
    d.parts.push_back(describe(part));
  }
  std::size_t position = 0;
  const auto next = [&] { return made.integers.at(position++); };
  const auto list = [&](Count length) {
    std::vector<Count> values(length);
    std::ranges::generate(values, next);
    return values;
  };
  const Combiner kind = d.kind;
  if (kind == Combiner::contiguous) {
    d.count = next();
  } else if (kind == Combiner::vector || kind == Combiner::hvector) {
    d.count = next();
    d.blocklength = next();
    d.stride = kind == Combiner::vector ? next() : made.addresses.at(0);
  } else if (kind == Combiner::indexed || kind == Combiner::hindexed ||
             kind == Combiner::structure) {
    const Count blocks = next();
    d.blocklengths = list(blocks);
    d.displacements = kind == Combiner::indexed ? list(blocks) : made.addresses;
  } else if (kind == Combiner::indexed_block || kind == Combiner::hindexed_block) {
    const Count blocks = next();
    d.blocklength = next();
    d.displacements = kind == Combiner::indexed_block ? list(blocks) : made.addresses;
  } else if (kind == Combiner::subarray) {
    const Count dimensions = next();
    d.sizes = list(dimensions);
    d.subsizes = list(dimensions);
    d.starts = list(dimensions);
    d.order = static_cast<Order>(next());
  } else if (kind == Combiner::darray) {
    d.count = next();
    d.rank = next();
    const Count dimensions = next();
    d.sizes = list(dimensions);
    for (const Count value : list(dimensions)) {
      d.distributions.push_back(static_cast<Distribution>(value));
    }
    for (const Count value : list(dimensions)) {
      d.dargs.push_back(value == default_darg_integer ? default_darg : value);
    }
    d.psizes = list(dimensions);
    d.order = static_cast<Order>(next());
  } else if (kind == Combiner::resized) {
    d.lb = made.addresses.at(0);
    d.extent = made.addresses.at(1);
  }
  return d;
}

}  // namespace weft::test
