static __attribute__((noinline)) int clamp(volatile int *p) { return p[0] * 11; }
