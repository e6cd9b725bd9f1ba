#include "session.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "weft/notation.hpp"

namespace weft::bridge {

Session::~Session() {
  for (Handle handle : owned_) {
    host_.release(&handle);
  }
}

weft_mpi_facts Session::describe(Handle handle) const {
  weft_mpi_facts facts{};
  check(host_.describe(&handle, &facts), "MPI_Type_get_envelope");
  return facts;
}

void Session::reserve(std::size_t count) {
  if (owned_.size() + count > owned_.capacity()) {
    owned_.reserve(std::max(owned_.size() + count, 2 * owned_.size()));
  }
}

void check(int error, const char* function) {
  if (error != 0) {
    throw Error(ErrorCode::communication, fmt::format("{} failed with code {}", function, error));
  }
}

bool same_data_bounds(const weft_mpi_facts& facts, const Type& type) {
  return facts.size == type.size() &&
         (facts.size == 0 ||
          (facts.true_lb == type.true_lb() && facts.true_extent == type.true_extent()));
}

bool same_bounds(const weft_mpi_facts& facts, const Type& type) {
  return facts.lb == type.lb() && facts.extent == type.extent();
}

Error disagreement(const weft_mpi_facts& facts, const Type& type) {
  return {ErrorCode::unusable_type,
          fmt::format("this MPI gives {:.200} size {}, true lb {} and true extent {}, where the "
                      "standard gives {}, {} and {}",
                      to_string(type), facts.size, facts.true_lb, facts.true_extent, type.size(),
                      type.true_lb(), type.true_extent())};
}

}  // namespace weft::bridge
