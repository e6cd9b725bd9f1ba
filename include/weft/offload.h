#ifndef WEFT_OFFLOAD_H
#define WEFT_OFFLOAD_H

/* weft/offload.hpp for C99: which reductions a Portals 4 network card can do by itself. */

#include "weft/weft.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int weft_portals_verdict;
enum {
  WEFT_PORTALS_OFFLOAD,
  WEFT_PORTALS_UNUSABLE_TYPE,
  WEFT_PORTALS_FORBIDDEN_OP,
  WEFT_PORTALS_NO_ATOMIC,
  WEFT_PORTALS_NO_DATATYPE,
  WEFT_PORTALS_MIXED_ELEMENTS,
  WEFT_PORTALS_NO_DATA,
  WEFT_PORTALS_TOO_LARGE,
  WEFT_PORTALS_MESSAGE_TOO_SMALL,
  WEFT_PORTALS_TOO_FEW_COUNTERS,
  WEFT_PORTALS_TOO_FEW_TRIGGERED_OPS
};

typedef struct weft_portals_limits {
  weft_count max_atomic_size, max_put_size, max_triggered_ops, max_counters, max_bytes;
} weft_portals_limits;

/* The texts live for ever. */
typedef struct weft_portals_decision {
  weft_portals_verdict verdict;
  const char* reason;            /* For people. NULL for an offload. */
  const char *datatype, *atomic; /* "PTL_DOUBLE", "PTL_SUM". NULL but for an offload. */
  weft_count bytes, piece_size, pieces, put_size;
} weft_portals_decision;

/* A name such as "PTL_INT64_T", or NULL if Portals has no such datatype. */
WEFT_API weft_status weft_portals_datatype(weft_predefined predefined, const char** out);

/* `limits` may be NULL, for those of Sandia's reference implementation. */
WEFT_API weft_status weft_portals_decide(const weft_type* type, weft_count count, weft_op op,
                                         const weft_portals_limits* limits,
                                         weft_portals_decision* out);

#ifdef __cplusplus
}
#endif

#endif
