#include "shapes.h"

__attribute__((cold, noinline)) static int complain(int n) { return second_import(n) - 7; }

static INLINE int clamp(int n) { return n > 1000 ? complain(n) : n; }

int shapes::measure(int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    sum += clamp(Box<int>{i, count}.doubled());
  }
  return sum + shared(sum);
}
