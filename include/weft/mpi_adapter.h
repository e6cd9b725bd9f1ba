#ifndef WEFT_MPI_ADAPTER_H
#define WEFT_MPI_ADAPTER_H

/* Fills a weft_mpi_host from the caller's mpi.h. Nothing here is for direct use. */

#include <mpi.h>
#include <string.h>

#include "weft/mpi_host.h"

/* The preload libraries link no MPI, and define these two in their own way. */
#ifndef WEFT_MPI_CALL
#define WEFT_MPI_CALL(name) MPI_##name
#define WEFT_MPI_HAS(name) 1
#endif

/* NOLINTBEGIN(modernize-*): this is C too. */

static inline int weft_mpi_is_null(const void* handle) {
  return *(const MPI_Datatype*)handle == MPI_DATATYPE_NULL;
}

static inline int weft_mpi_combiner_of(int combiner) {
  /* clang-format off */
  const int known[] = {
      MPI_COMBINER_NAMED, MPI_COMBINER_DUP, MPI_COMBINER_CONTIGUOUS, MPI_COMBINER_VECTOR,
      MPI_COMBINER_HVECTOR, MPI_COMBINER_INDEXED, MPI_COMBINER_HINDEXED,
      MPI_COMBINER_INDEXED_BLOCK, MPI_COMBINER_HINDEXED_BLOCK, MPI_COMBINER_STRUCT,
      MPI_COMBINER_SUBARRAY, MPI_COMBINER_DARRAY, MPI_COMBINER_RESIZED, MPI_COMBINER_F90_INTEGER,
      MPI_COMBINER_F90_REAL, MPI_COMBINER_F90_COMPLEX,
#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
      MPI_COMBINER_VALUE_INDEX,
#endif
  };
  /* clang-format on */
  for (int i = 0; i < (int)(sizeof known / sizeof known[0]); ++i) {
    if (known[i] == combiner) {
      return i;
    }
  }
  return WEFT_MPI_UNKNOWN;
}

static inline int weft_mpi_envelope(MPI_Datatype type, MPI_Count lengths[4], int* combiner) {
#if MPI_VERSION >= 4
  if (WEFT_MPI_HAS(Type_get_envelope_c)) {
    return WEFT_MPI_CALL(Type_get_envelope_c)(type, lengths, lengths + 1, lengths + 2, lengths + 3,
                                              combiner);
  }
#endif
  int small[3] = {0};
  const int error = WEFT_MPI_CALL(Type_get_envelope)(type, small, small + 1, small + 2, combiner);
  lengths[0] = small[0];
  lengths[1] = small[1];
  lengths[3] = small[2];
  return error;
}

static inline int weft_mpi_describe(const void* handle, struct weft_mpi_facts* facts) {
  MPI_Datatype type = *(const MPI_Datatype*)handle;
  MPI_Count n[9] = {0};
  int combiner = 0;
  int error = weft_mpi_envelope(type, n, &combiner);
  error = error ? error : WEFT_MPI_CALL(Type_size_x)(type, n + 4);
  error = error ? error : WEFT_MPI_CALL(Type_get_extent_x)(type, n + 5, n + 6);
  error = error ? error : WEFT_MPI_CALL(Type_get_true_extent_x)(type, n + 7, n + 8);
  const struct weft_mpi_facts result = {
      weft_mpi_combiner_of(combiner), n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8]};
  *facts = result;
  return error;
}

static inline int weft_mpi_contents(const void* handle, const struct weft_mpi_facts* facts,
                                    const struct weft_mpi_lists* lists) {
  MPI_Datatype type = *(const MPI_Datatype*)handle;
#if MPI_VERSION >= 4
  if (facts->large_counts > 0) {
    return WEFT_MPI_CALL(Type_get_contents_c)(
        type, facts->integers, facts->addresses, facts->large_counts, facts->types, lists->integers,
        (MPI_Aint*)lists->addresses, (MPI_Count*)lists->large_counts, (MPI_Datatype*)lists->types);
  }
#endif
  return WEFT_MPI_CALL(Type_get_contents)(type, (int)facts->integers, (int)facts->addresses,
                                          (int)facts->types, lists->integers,
                                          (MPI_Aint*)lists->addresses, (MPI_Datatype*)lists->types);
}

/* Looks `*type` up if `name` is null, and else `name`. Returns the name found, or null. */
static inline const char* weft_mpi_look_up(const char* name, MPI_Datatype* type) {
#define WEFT_MPI_ROW(suffix) {"MPI_" #suffix, MPI_##suffix}
  const struct {
    const char* name;
    MPI_Datatype type;
  } rows[] = {
      /* clang-format off */
      WEFT_MPI_ROW(BYTE), WEFT_MPI_ROW(PACKED), WEFT_MPI_ROW(AINT), WEFT_MPI_ROW(OFFSET),
      WEFT_MPI_ROW(COUNT), WEFT_MPI_ROW(CHAR), WEFT_MPI_ROW(SIGNED_CHAR),
      WEFT_MPI_ROW(UNSIGNED_CHAR), WEFT_MPI_ROW(WCHAR), WEFT_MPI_ROW(SHORT),
      WEFT_MPI_ROW(UNSIGNED_SHORT), WEFT_MPI_ROW(INT), WEFT_MPI_ROW(UNSIGNED), WEFT_MPI_ROW(LONG),
      WEFT_MPI_ROW(UNSIGNED_LONG), WEFT_MPI_ROW(LONG_LONG), WEFT_MPI_ROW(UNSIGNED_LONG_LONG),
      WEFT_MPI_ROW(INT8_T), WEFT_MPI_ROW(INT16_T), WEFT_MPI_ROW(INT32_T), WEFT_MPI_ROW(INT64_T),
      WEFT_MPI_ROW(UINT8_T), WEFT_MPI_ROW(UINT16_T), WEFT_MPI_ROW(UINT32_T), WEFT_MPI_ROW(UINT64_T),
      WEFT_MPI_ROW(FLOAT), WEFT_MPI_ROW(DOUBLE), WEFT_MPI_ROW(LONG_DOUBLE), WEFT_MPI_ROW(C_BOOL),
      WEFT_MPI_ROW(C_FLOAT_COMPLEX), WEFT_MPI_ROW(C_DOUBLE_COMPLEX),
      WEFT_MPI_ROW(C_LONG_DOUBLE_COMPLEX), WEFT_MPI_ROW(CXX_BOOL), WEFT_MPI_ROW(CXX_FLOAT_COMPLEX),
      WEFT_MPI_ROW(CXX_DOUBLE_COMPLEX), WEFT_MPI_ROW(CXX_LONG_DOUBLE_COMPLEX),
      WEFT_MPI_ROW(CHARACTER), WEFT_MPI_ROW(LOGICAL), WEFT_MPI_ROW(INTEGER), WEFT_MPI_ROW(REAL),
      WEFT_MPI_ROW(DOUBLE_PRECISION), WEFT_MPI_ROW(COMPLEX), WEFT_MPI_ROW(DOUBLE_COMPLEX),
      WEFT_MPI_ROW(FLOAT_INT), WEFT_MPI_ROW(DOUBLE_INT), WEFT_MPI_ROW(LONG_INT), WEFT_MPI_ROW(2INT),
      WEFT_MPI_ROW(SHORT_INT), WEFT_MPI_ROW(LONG_DOUBLE_INT), WEFT_MPI_ROW(2REAL),
      WEFT_MPI_ROW(2DOUBLE_PRECISION), WEFT_MPI_ROW(2INTEGER),
#if defined(MPI_INTEGER1) && defined(MPI_INTEGER8)
      WEFT_MPI_ROW(INTEGER1), WEFT_MPI_ROW(INTEGER2), WEFT_MPI_ROW(INTEGER4),
      WEFT_MPI_ROW(INTEGER8),
#endif
#if defined(MPI_INTEGER16)
      WEFT_MPI_ROW(INTEGER16),
#endif
#if defined(MPI_REAL4) && defined(MPI_COMPLEX16)
      WEFT_MPI_ROW(REAL4), WEFT_MPI_ROW(REAL8), WEFT_MPI_ROW(COMPLEX8), WEFT_MPI_ROW(COMPLEX16),
#endif
#if defined(MPI_REAL16) && defined(MPI_COMPLEX32)
      WEFT_MPI_ROW(REAL16), WEFT_MPI_ROW(COMPLEX32),
#endif
#if defined(MPI_REAL2) && defined(MPI_COMPLEX4)
      WEFT_MPI_ROW(REAL2), WEFT_MPI_ROW(COMPLEX4),
#endif
#if defined(MPI_LOGICAL1) && defined(MPI_LOGICAL8)
      WEFT_MPI_ROW(LOGICAL1), WEFT_MPI_ROW(LOGICAL2), WEFT_MPI_ROW(LOGICAL4),
      WEFT_MPI_ROW(LOGICAL8),
#endif
#if defined(MPI_LOGICAL16)
      WEFT_MPI_ROW(LOGICAL16),
#endif
#if defined(OPEN_MPI) && defined(MPI_2COMPLEX) && defined(MPI_2DOUBLE_COMPLEX)
      WEFT_MPI_ROW(2COMPLEX), WEFT_MPI_ROW(2DOUBLE_COMPLEX),
#endif
      /* clang-format on */
  };
#undef WEFT_MPI_ROW
  for (size_t i = 0; i < sizeof rows / sizeof rows[0]; ++i) {
    if (name ? strcmp(name, rows[i].name) == 0 : *type == rows[i].type) {
      *type = rows[i].type;
      return rows[i].name;
    }
  }
  return NULL;
}

/* A program may rename a predefined type, so MPI is asked only about those that mpi.h lacks. */
static inline int weft_mpi_name(const void* handle, char name[WEFT_MPI_NAME_BYTES]) {
  MPI_Datatype type = *(const MPI_Datatype*)handle;
  const char* known = weft_mpi_look_up(NULL, &type);
  int length = 0;
  if (!known) {
    return WEFT_MPI_CALL(Type_get_name)(type, name, &length);
  }
  memcpy(name, known, strlen(known) + 1);
  return MPI_SUCCESS;
}

static inline void weft_mpi_find(const char* name, void* handle) {
  *(MPI_Datatype*)handle = MPI_DATATYPE_NULL;
  weft_mpi_look_up(name, (MPI_Datatype*)handle);
}

static inline int weft_mpi_create(int combiner, const struct weft_mpi_lists* lists, void* handle) {
  const int* i = lists->integers;
  const MPI_Aint* a = (const MPI_Aint*)lists->addresses;
  const MPI_Datatype* t = (const MPI_Datatype*)lists->types;
  MPI_Datatype* out = (MPI_Datatype*)handle;
  switch (combiner) {
    case WEFT_MPI_DUP:
      return WEFT_MPI_CALL(Type_dup)(t[0], out);
    case WEFT_MPI_CONTIGUOUS:
      return WEFT_MPI_CALL(Type_contiguous)(i[0], t[0], out);
    case WEFT_MPI_VECTOR:
      return WEFT_MPI_CALL(Type_vector)(i[0], i[1], i[2], t[0], out);
    case WEFT_MPI_HVECTOR:
      return WEFT_MPI_CALL(Type_create_hvector)(i[0], i[1], a[0], t[0], out);
    case WEFT_MPI_INDEXED:
      return WEFT_MPI_CALL(Type_indexed)(i[0], i + 1, i + 1 + i[0], t[0], out);
    case WEFT_MPI_HINDEXED:
      return WEFT_MPI_CALL(Type_create_hindexed)(i[0], i + 1, a, t[0], out);
    case WEFT_MPI_INDEXED_BLOCK:
      return WEFT_MPI_CALL(Type_create_indexed_block)(i[0], i[1], i + 2, t[0], out);
    case WEFT_MPI_HINDEXED_BLOCK:
      return WEFT_MPI_CALL(Type_create_hindexed_block)(i[0], i[1], a, t[0], out);
    case WEFT_MPI_STRUCT:
      return WEFT_MPI_CALL(Type_create_struct)(i[0], i + 1, a, t, out);
    case WEFT_MPI_SUBARRAY:
      return WEFT_MPI_CALL(Type_create_subarray)(i[0], i + 1, i + 1 + i[0], i + 1 + 2 * i[0],
                                                 i[1 + 3 * i[0]], t[0], out);
    case WEFT_MPI_DARRAY:
      return WEFT_MPI_CALL(Type_create_darray)(i[0], i[1], i[2], i + 3, i + 3 + i[2],
                                               i + 3 + 2 * i[2], i + 3 + 3 * i[2], i[3 + 4 * i[2]],
                                               t[0], out);
    case WEFT_MPI_RESIZED:
      return WEFT_MPI_CALL(Type_create_resized)(t[0], a[0], a[1], out);
    default:
      return MPI_ERR_ARG;
  }
}

static inline int weft_mpi_commit(void* handle) {
  return WEFT_MPI_CALL(Type_commit)((MPI_Datatype*)handle);
}

static inline int weft_mpi_release(void* handle) {
  return WEFT_MPI_CALL(Type_free)((MPI_Datatype*)handle);
}

static inline const struct weft_mpi_host* weft_mpi_this_host(void) {
  /* clang-format off */
  static const struct weft_mpi_host host = {
      sizeof(MPI_Datatype), MPI_ORDER_C, MPI_ORDER_FORTRAN,
      MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_DFLT_DARG,
      MPI_UNDEFINED, weft_mpi_is_null, weft_mpi_describe, weft_mpi_contents, weft_mpi_name,
      weft_mpi_find, weft_mpi_create, weft_mpi_commit, weft_mpi_release};
  /* clang-format on */
  return &host;
}

/* NOLINTEND(modernize-*) */

#endif
