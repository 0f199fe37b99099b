#include "../twins/common.h"
static __attribute__((noinline)) int flush(volatile int *p) { return p[1] * 101; }
int net_run(volatile int *p) { return flush(p) + clamp(p); }
