#ifndef WEFT_TESTS_MPI_SPY_H
#define WEFT_TESTS_MPI_SPY_H

/* A library between the preload library and the host, which records what reaches the host. */

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { spy_max_arguments = 12 };

struct spy_call {
  const char* name;
  uintptr_t arguments[spy_max_arguments]; /* Zero past the last. */
};

/* This thread's number of calls so far, and its latest. */
__attribute__((visibility("default"))) long spy_count(void);
__attribute__((visibility("default"))) struct spy_call spy_last(void);

#ifdef __cplusplus
}
#endif

#endif
