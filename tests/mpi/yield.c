/* MPICH spins while it waits, which takes a time slice for each message when ranks outnumber
   cores. Preloaded under the tests, this gives the core away whenever UCX has nothing to do. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>

typedef unsigned (*progress)(void*);

__attribute__((visibility("default"))) unsigned ucp_worker_progress(void* worker) {
  static __thread progress next;
  static __thread unsigned idle;
  if (!next) {
    next = (progress)dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), "ucp_worker_progress");
  }
  const unsigned events = next(worker);
  idle = events ? 0 : idle + 1;
  if (idle > 64) {
    sched_yield();
  }
  return events;
}
