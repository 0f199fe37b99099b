#include "shapes.h"

// The linker drops this, and leaves its entries at addresses from zero up to well past the
// start of the real code.
__attribute__((visibility("hidden"))) int dropped(int n) {
  n = shapes::Box<int>{n, 2}.doubled();
#ifndef REFERENCE
  asm volatile(".fill 16384");
#endif
  return first_import(n) + 1;
}

extern "C" int start(int n) {
  auto step = [n](int k) __attribute__((noinline)) { return shapes::Box<int>{k, n}.area() + 1; };
  return step(shapes::measure(n)) + step(shapes::shared(n));
}
