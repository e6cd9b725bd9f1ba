#ifndef WEFT_MPI_HOST_H
#define WEFT_MPI_HOST_H

/* How the library, which links no MPI, reaches the caller's. weft/mpi.h fills this table in, and
   nothing here is for direct use. A handle is passed by its address, as its type is the host's. */

#include <stddef.h>
#include <stdint.h>

/* Up to WEFT_MPI_RESIZED, the numbers are those of weft::Combiner. */
enum weft_mpi_combiner {
  WEFT_MPI_NAMED,
  WEFT_MPI_DUP,
  WEFT_MPI_CONTIGUOUS,
  WEFT_MPI_VECTOR,
  WEFT_MPI_HVECTOR,
  WEFT_MPI_INDEXED,
  WEFT_MPI_HINDEXED,
  WEFT_MPI_INDEXED_BLOCK,
  WEFT_MPI_HINDEXED_BLOCK,
  WEFT_MPI_STRUCT,
  WEFT_MPI_SUBARRAY,
  WEFT_MPI_DARRAY,
  WEFT_MPI_RESIZED,
  WEFT_MPI_F90_INTEGER,
  WEFT_MPI_F90_REAL,
  WEFT_MPI_F90_COMPLEX,
  WEFT_MPI_VALUE_INDEX,
  WEFT_MPI_UNKNOWN
};

enum { WEFT_MPI_NAME_BYTES = 256 };

struct weft_mpi_facts {
  int combiner;
  int64_t integers, addresses, large_counts, types; /* The envelope. */
  int64_t size, lb, extent, true_lb, true_extent;
};

/* The lists of MPI_Type_get_contents. */
struct weft_mpi_lists {
  int* integers;
  int64_t* addresses;
  int64_t* large_counts;
  void* types;
};

/* The functions that return an int return MPI's error code. */
struct weft_mpi_host {
  size_t handle_size;
  int order_c, order_fortran;
  int distribute_block, distribute_cyclic, distribute_none, default_darg;
  int undefined;
  int (*is_null)(const void* handle);
  int (*describe)(const void* handle, struct weft_mpi_facts* facts);
  int (*contents)(const void* handle, const struct weft_mpi_facts* facts,
                  const struct weft_mpi_lists* lists);
  int (*name)(const void* handle, char name[WEFT_MPI_NAME_BYTES]);
  void (*find)(const char* name, void* handle); /* The null handle if the host lacks the type. */
  int (*create)(int combiner, const struct weft_mpi_lists* lists, void* handle);
  int (*commit)(void* handle);
  int (*release)(void* handle);
};

#endif
