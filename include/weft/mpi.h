#ifndef WEFT_MPI_H
#define WEFT_MPI_H

/* The bridge to the MPI whose mpi.h is on the include path, for C99: see weft/mpi.hpp. */

#include "weft/mpi_adapter.h"
#include "weft/weft.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The library's side of the three functions below. Not for direct use. */
WEFT_API weft_status weft_detail_from_mpi(const struct weft_mpi_host* host, const void* datatype,
                                          weft_type** out);
WEFT_API weft_status weft_detail_to_mpi(const struct weft_mpi_host* host, const weft_type* type,
                                        void* out);
WEFT_API weft_status weft_detail_mpi_predefined(const struct weft_mpi_host* host,
                                                weft_predefined predefined, void* out);

/* The same data in the same places, with the host's bounds. Free it with weft_type_free. */
static inline weft_status weft_type_from_mpi(MPI_Datatype datatype, weft_type** out) {
  return weft_detail_from_mpi(weft_mpi_this_host(), &datatype, out);
}

/* A new committed datatype with weft's bounds on every host. Free it with MPI_Type_free. */
static inline weft_status weft_type_to_mpi(const weft_type* type, MPI_Datatype* out) {
  return weft_detail_to_mpi(weft_mpi_this_host(), type, out);
}

/* The host's own handle, such as MPI_DOUBLE, or MPI_DATATYPE_NULL if it has none. */
static inline weft_status weft_mpi_predefined(weft_predefined predefined, MPI_Datatype* out) {
  return weft_detail_mpi_predefined(weft_mpi_this_host(), predefined, out);
}

#ifdef __cplusplus
}
#endif

#endif
