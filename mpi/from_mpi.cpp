#include <fmt/core.h>

#include <array>
#include <optional>
#include <span>
#include <unordered_map>

#include "session.hpp"
#include "weft/constructors.hpp"
#include "weft/contents.hpp"
#include "weft/mpi_detail.hpp"

namespace weft::bridge {
namespace {

/// A constructor's arguments, read in their order. The large-count constructors keep counts and
/// byte displacements alike in a list of their own.
class Arguments {
 public:
  Arguments(const Session& session, Handle handle, const weft_mpi_facts& facts)
      : integers_(facts.integers),
        wide_(facts.addresses + facts.large_counts),
        large_(facts.large_counts > 0),
        types_(session.host(), facts.types) {
    const weft_mpi_lists lists{integers_.data(), wide_.data(), wide_.data(), types_.data()};
    check(session.host().contents(&handle, &facts, &lists), "MPI_Type_get_contents");
  }

  std::span<const int> integers(Count n) { return take(integers_, next_integer_, n); }
  int integer() { return integers(1)[0]; }
  std::span<const Count> addresses(Count n) { return take(wide_, next_wide_, n); }
  Count address() { return addresses(1)[0]; }
  Counts counts(Count n) { return large_ ? Counts(addresses(n)) : Counts(integers(n)); }
  Count count() { return large_ ? address() : integer(); }
  [[nodiscard]] Handle type(std::size_t index) const { return types_.get(index); }

 private:
  template <typename T>
  static std::span<const T> take(const std::vector<T>& list, std::size_t& next, Count n) {
    if (n < 0 || static_cast<std::size_t>(n) > list.size() - next) {
      throw Error(ErrorCode::communication, "MPI_Type_get_contents gave too few arguments");
    }
    return std::span(list).subspan(std::exchange(next, next + n), n);
  }

  std::vector<int> integers_;
  std::vector<Count> wide_;
  bool large_;
  HandleList types_;
  std::size_t next_integer_ = 0;
  std::size_t next_wide_ = 0;
};

Order read_order(const weft_mpi_host& host, Arguments& in) {
  return in.integer() == host.order_c ? Order::c : Order::fortran;
}

Type read_subarray(const weft_mpi_host& host, Arguments& in, const Type& part) {
  const int dimensions = in.integer();
  const Counts sizes = in.counts(dimensions);
  const Counts subsizes = in.counts(dimensions);
  const Counts starts = in.counts(dimensions);
  return subarray(sizes, subsizes, starts, read_order(host, in), part);
}

Type read_darray(const weft_mpi_host& host, Arguments& in, const Type& part) {
  const int size = in.integer();
  const int rank = in.integer();
  const int dimensions = in.integer();
  const Counts gsizes = in.counts(dimensions);
  std::vector<Distribution> distributions;
  for (const int value : in.integers(dimensions)) {
    distributions.push_back(value == host.distribute_block    ? Distribution::block
                            : value == host.distribute_cyclic ? Distribution::cyclic
                                                              : Distribution::none);
  }
  std::vector<Darg> dargs;
  for (const int value : in.integers(dimensions)) {
    const bool ignored = distributions[dargs.size()] == Distribution::none;
    dargs.push_back(ignored || value == host.default_darg ? default_darg : Darg(value));
  }
  const Counts psizes = in.integers(dimensions);
  return darray(size, rank, gsizes, distributions, dargs, psizes, read_order(host, in), part);
}

Type read_fortran_kind(const weft_mpi_host& host, int combiner, Arguments& in) {
  if (combiner == WEFT_MPI_F90_INTEGER) {
    return fortran_integer(in.integer());
  }
  const auto open_if_undefined = [&](int value) {
    return value == host.undefined ? std::nullopt : std::optional(value);
  };
  const std::optional<int> precision = open_if_undefined(in.integer());
  const std::optional<int> range = open_if_undefined(in.integer());
  return combiner == WEFT_MPI_F90_REAL ? fortran_real(precision, range)
                                       : fortran_complex(precision, range);
}

Type read_list(int combiner, Arguments& in, const std::vector<Type>& parts) {
  const Count n = in.count();
  if (combiner == WEFT_MPI_INDEXED_BLOCK || combiner == WEFT_MPI_HINDEXED_BLOCK) {
    const Count blocklength = in.count();
    return combiner == WEFT_MPI_INDEXED_BLOCK
               ? indexed_block(blocklength, in.counts(n), parts.at(0))
               : hindexed_block(blocklength, in.addresses(n), parts.at(0));
  }
  const Counts blocklengths = in.counts(n);
  if (combiner == WEFT_MPI_STRUCT) {
    return structure(blocklengths, in.addresses(n), parts);
  }
  return combiner == WEFT_MPI_INDEXED ? indexed(blocklengths, in.counts(n), parts.at(0))
                                      : hindexed(blocklengths, in.addresses(n), parts.at(0));
}

// Not inlined, to keep the frames of the recursion small.
[[gnu::noinline]] Type construct(const weft_mpi_host& host, int combiner, Arguments& in,
                                 const std::vector<Type>& parts) {
  switch (combiner) {
    case WEFT_MPI_DUP:
      return dup(parts.at(0));
    case WEFT_MPI_CONTIGUOUS:
      return contiguous(in.count(), parts.at(0));
    case WEFT_MPI_VECTOR:
    case WEFT_MPI_HVECTOR: {
      const Count count = in.count();
      const Count blocklength = in.count();
      return combiner == WEFT_MPI_VECTOR ? vector(count, blocklength, in.count(), parts.at(0))
                                         : hvector(count, blocklength, in.address(), parts.at(0));
    }
    case WEFT_MPI_SUBARRAY:
      return read_subarray(host, in, parts.at(0));
    case WEFT_MPI_DARRAY:
      return read_darray(host, in, parts.at(0));
    case WEFT_MPI_RESIZED: {
      const Count lb = in.address();
      return resized(parts.at(0), lb, in.address());
    }
    case WEFT_MPI_F90_INTEGER:
    case WEFT_MPI_F90_REAL:
    case WEFT_MPI_F90_COMPLEX:
      return read_fortran_kind(host, combiner, in);
    case WEFT_MPI_VALUE_INDEX: {
      const Count alignment = parts.at(1).alignment();
      const Count index_at = (parts.at(0).size() + alignment - 1) / alignment * alignment;
      return structure({1, 1}, {0, index_at}, parts);
    }
    default:
      return read_list(combiner, in, parts);
  }
}

[[gnu::noinline]] Type read_predefined(const weft_mpi_host& host, Handle handle) {
  std::array<char, WEFT_MPI_NAME_BYTES> text{};
  check(host.name(&handle, text.data()), "MPI_Type_get_name");
  std::string_view name = text.data();
  if (name.starts_with("MPIX_")) {
    name.remove_prefix(std::size("MPIX_") - 1);
  }
  if (const auto found = name == "C_FLOAT16" ? Predefined::short_float : find_predefined(name)) {
    return *found;
  }
  throw Error(ErrorCode::unusable_type,
              fmt::format("weft does not know the predefined type '{}'", text.data()));
}

/// Open MPI reads a stride of -1 byte as "the extent", and so puts the blocks end to end.
[[gnu::noinline]] Type with_open_mpi_stride(const Type& type) {
  const Combiner combiner = envelope(type).combiner;
  if (combiner != Combiner::vector && combiner != Combiner::hvector) {
    return type;
  }
  const Contents in = contents(type);
  const bool minus_one =
      in.integers[0] > 1 && (combiner == Combiner::vector ? in.integers[2] * in.types[0].extent()
                                                          : in.addresses[0]) == -1;
  return minus_one ? contiguous(in.integers[0] * in.integers[1], in.types[0]) : type;
}

class Decoder {
 public:
  Decoder(const weft_mpi_host& host, detail::BoundsRule rule) : session_(host), rule_(rule) {}

  Type decode(Handle handle, int depth) {
    if (const auto known = decoded_.find(handle); known != decoded_.end()) {
      return known->second;
    }
    if (depth > max_depth) {
      throw Error(ErrorCode::limit_exceeded,
                  fmt::format("the datatype nests deeper than the limit of {}", max_depth));
    }
    const weft_mpi_facts facts = session_.describe(handle);
    Type type = facts.combiner == WEFT_MPI_NAMED ? read_predefined(session_.host(), handle)
                                                 : decode_derived(handle, facts, depth);
    if (rule_ != detail::BoundsRule::standard) {
      if (rule_ == detail::BoundsRule::host && !same_data_bounds(facts, type)) {
        const Type forwards = with_open_mpi_stride(type);
        type = same_data_bounds(facts, forwards) ? forwards : type;
      }
      if (!places_data_alike(facts, type)) {
        throw disagreement(facts, type);
      }
      if (!same_bounds(facts, type)) {
        type = resized(type, facts.lb, facts.extent);
      }
    }
    return decoded_[handle] = type;
  }

 private:
  Type decode_derived(Handle handle, const weft_mpi_facts& facts, int depth) {
    if (facts.combiner == WEFT_MPI_UNKNOWN) {
      throw Error(ErrorCode::unusable_type, "weft does not know the datatype's constructor");
    }
    session_.reserve(facts.types);
    Arguments arguments(session_, handle, facts);
    for (Count i = 0; i < facts.types; ++i) {
      const int combiner = session_.describe(arguments.type(i)).combiner;
      if (combiner >= WEFT_MPI_DUP && combiner <= WEFT_MPI_RESIZED) {
        session_.own(arguments.type(i));
      }
    }
    std::vector<Type> parts;
    parts.reserve(facts.types);
    for (Count i = 0; i < facts.types; ++i) {
      parts.push_back(decode(arguments.type(i), depth + 1));
    }
    return construct(session_.host(), facts.combiner, arguments, parts);
  }

  [[nodiscard]] bool places_data_alike(const weft_mpi_facts& facts, const Type& type) const {
    return same_data_bounds(facts, type) ||
           (rule_ == detail::BoundsRule::host && facts.size == type.size() &&
            facts.true_lb <= type.true_lb() && type.true_ub() - facts.true_lb <= facts.true_extent);
  }

  Session session_;
  detail::BoundsRule rule_;
  std::unordered_map<Handle, Type> decoded_;  ///< Keeps shared parts shared.
};

}  // namespace
}  // namespace weft::bridge

weft::Type weft::detail::from_mpi(const weft_mpi_host& host, const void* handle, BoundsRule rule) {
  if (host.is_null(handle) != 0) {
    throw Error(ErrorCode::unusable_type, "datatype is MPI_DATATYPE_NULL");
  }
  bridge::Handle root = 0;
  std::memcpy(&root, handle, host.handle_size);
  return bridge::Decoder(host, rule).decode(root, 0);
}
