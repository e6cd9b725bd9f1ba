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

Predefined element_of(const Type& type) {
  if (const std::optional<Predefined> single = single_predefined(type)) {
    return *single;
  }
  const std::vector<ElementCount> counts = type.element_counts();
  const auto has_data = [](const ElementCount& each) { return info(each.type).size > 0; };
  const Predefined first = std::ranges::find_if(counts, has_data)->type;
  if (!single_primitive(type)) {
    throw Error(ErrorCode::unsupported_op,
                "type holds " + std::string(info(first).name) +
                    " and elements of another primitive, which neither Portals nor MPI can reduce");
  }
  return first;
}

bool is_pair(Predefined element) { return info(element).kind == TypeClass::pair; }

}  // namespace

Fallback::Fallback(MPI_Comm communicator, Call call, Op op, bool gets_result)
    : call_(std::move(call)),
      gets_result_(gets_result),
      element_(element_of(call_.type)),
      elements_(packed_size(call_.type, call_.count) / info(element_).size) {
  MPI_Datatype datatype = mpi_predefined(element_);
  if (datatype == MPI_DATATYPE_NULL) {
    throw Error(ErrorCode::unsupported_op,
                "this MPI has no datatype " + std::string(info(element_).name));
  }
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
