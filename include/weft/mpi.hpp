#pragma once

#include "weft/mpi_adapter.h"
#include "weft/mpi_detail.hpp"
#include "weft/type.hpp"

// The bridge to the MPI whose mpi.h is on the include path, for use between MPI_Init and
// MPI_Finalize. The functions are static, so one program may hold code for several MPIs.
namespace weft {

/// The same data in the same places, with the lb and extent that the host gives it and each of its
/// parts, even where those depart from the standard. `datatype` need not be committed.
static inline Type from_mpi(MPI_Datatype datatype) {
  return detail::from_mpi(*weft_mpi_this_host(), static_cast<void*>(&datatype),
                          detail::BoundsRule::host);
}

/// A new committed datatype with the data and bounds of `type` on every host. The caller frees
/// it, also when `type` is predefined.
static inline MPI_Datatype to_mpi(const Type& type) {
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  detail::to_mpi(*weft_mpi_this_host(), type, static_cast<void*>(&datatype));
  return datatype;
}

/// The host's own handle, such as MPI_DOUBLE, or MPI_DATATYPE_NULL if it has none.
static inline MPI_Datatype mpi_predefined(Predefined predefined) {
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  detail::mpi_predefined(*weft_mpi_this_host(), predefined, static_cast<void*>(&datatype));
  return datatype;
}

}  // namespace weft
