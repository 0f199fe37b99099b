#include "scale.h"

extern "C" IMPORTED int external(int);

namespace geometry {

template <class T> __attribute__((noinline)) static T finish(T sum) { return sum / 7; }

int total(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    sum += scale(values[i]);
    sum += external(sum);
  }
  return finish(sum) + 1;
}

} // namespace geometry
