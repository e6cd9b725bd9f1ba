// The functions that weft/mpi.h declares. That header needs an MPI, so it is not included.
#include "c/arguments.hpp"
#include "weft/mpi_detail.hpp"

using namespace weft;

extern "C" {

WEFT_API weft_status weft_detail_from_mpi(const weft_mpi_host* host, const void* datatype,
                                          weft_type** out) {
  return c::answer(out,
                   [&] { return detail::from_mpi(*host, datatype, detail::BoundsRule::host); });
}

WEFT_API weft_status weft_detail_to_mpi(const weft_mpi_host* host, const weft_type* type,
                                        void* out) {
  return c::guarded([&] {
    detail::to_mpi(*host, c::type_in(type), &c::required(static_cast<char*>(out), "out"));
  });
}

WEFT_API weft_status weft_detail_mpi_predefined(const weft_mpi_host* host,
                                                weft_predefined predefined, void* out) {
  return c::guarded([&] {
    detail::mpi_predefined(*host, c::predefined_in(predefined, "predefined"),
                           &c::required(static_cast<char*>(out), "out"));
  });
}
}
