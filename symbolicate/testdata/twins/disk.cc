#include "common.h"
static __attribute__((noinline)) int flush(volatile int *p) {
#include "body.inc"
  return p[1] * 91;
}
static int helper(volatile int *p) { return p[1] * 17 + p[2]; }
int (*keep)(volatile int *) = helper;
namespace {
struct Worker {
  int run(volatile int *p) { return p[0] * 7; }
};
}
int disk_run(volatile int *p) {
  auto a = [p](int n) { p[1] = p[0] * 37 + n; }; auto b = [p](int n) { p[2] = p[0] * 39 + n; };
  a(p[2]);
  b(p[3]);
  return flush(p) + clamp(p) + helper(p) + Worker().run(p);
}
