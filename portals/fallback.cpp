#include "fallback.hpp"

#include <algorithm>
#include <utility>

#include "mpi_group.hpp"
#include "weft/copy.hpp"
#include "weft/pack.hpp"
#include "weft/signature.hpp"

namespace weft::portals::detail {
namespace {

/// MPI's counts are ints.
constexpr Count most_elements_a_call = Count{1} << 30;

/// The predefined type as which MPI reduces the call's data.
Predefined element_of(const Call& call, Op op) {
  if (const std::optional<Predefined> single = single_predefined(call.type)) {
    return *single;
  }
  const Predefined first = call.type.element_counts().front().type;
  // What works on a card must also work without one, and in a larger message.
  const bool alike = suits_a_card(call.decision.verdict) || single_primitive(call.type);
  if (!alike || !allows(first, op)) {
    throw Error(ErrorCode::unsupported_op,
                "type mixes primitives or pair types, which neither Portals nor MPI can reduce");
  }
  return first;
}

/// A Fortran type's size in the host depends on its compiler flags.
MPI_Datatype host_datatype(Predefined element) {
  MPI_Datatype datatype = mpi_predefined(element);
  int size = 0;
  if (datatype != MPI_DATATYPE_NULL) {
    check_mpi(MPI_Type_size(datatype, &size), "MPI_Type_size");
  }
  const PredefinedInfo& row = info(element);
  if (size != row.size) {
    throw Error(ErrorCode::unsupported_op, "this MPI has no datatype " + std::string(row.name) +
                                               " of " + std::to_string(row.size) + " bytes");
  }
  return datatype;
}

bool is_pair(Predefined element) { return info(element).kind == TypeClass::pair; }

}  // namespace

Fallback::Fallback(MPI_Comm communicator, Call call, Op op, bool gets_result)
    : call_(std::move(call)),
      gets_result_(gets_result),
      element_(element_of(call_, op)),
      elements_(packed_size(call_.type, call_.count) / info(element_).size) {
  MPI_Datatype datatype = host_datatype(element_);
  const Count extent = Type(element_).extent();
  const auto* source = static_cast<const std::byte*>(call_.source.data()) + call_.source.base();
  auto* target = static_cast<std::byte*>(call_.target.data()) + call_.target.base();
  if (!call_.type.predefined()) {
    array_.resize(Type(element_).span(elements_).end / sizeof(std::max_align_t) + 1);
    if (is_pair(element_)) {
      copy(call_.type, call_.count, call_.source, element_, elements_, array_);
    } else {
      pack(call_.type, call_.count, call_.source, Buffer(array_));
    }
    source = target = reinterpret_cast<std::byte*>(array_.data());
  }
  MPI_Op mpi_op = mpi_reductions()[static_cast<std::size_t>(op)];
  for (Count done = 0; done < elements_; done += most_elements_a_call) {
    const auto count = static_cast<int>(std::min(most_elements_a_call, elements_ - done));
    const void* in = gets_result && source == target ? MPI_IN_PLACE : source + done * extent;
    void* out = gets_result ? target + done * extent : nullptr;
    MPI_Request* request = &requests_.emplace_back();
    if (call_.root) {
      check_mpi(MPI_Ireduce(in, out, count, datatype, mpi_op, *call_.root, communicator, request),
                "MPI_Ireduce");
    } else {
      check_mpi(MPI_Iallreduce(in, out, count, datatype, mpi_op, communicator, request),
                "MPI_Iallreduce");
    }
  }
}

bool Fallback::test() {
  for (MPI_Request& request : requests_) {
    int done = 0;
    check_mpi(MPI_Test(&request, &done, MPI_STATUS_IGNORE), "MPI_Test");
    if (done == 0) {
      return false;
    }
  }
  if (gets_result_ && !array_.empty()) {
    if (is_pair(element_)) {
      copy(element_, elements_, array_, call_.type, call_.count, call_.target);
    } else {
      unpack(call_.type, call_.count, ConstBuffer(array_), call_.target);
    }
  }
  return true;
}

}  // namespace weft::portals::detail
