#include "shapes.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport) __attribute__((noinline))
#else
#define EXPORT __attribute__((visibility("default"), noinline))
int imported(int);
#endif

volatile int sink;
using geometry::Point;

__attribute__((noinline)) static int hidden(int count) {
  for (int i = 0; i < count; i++) sink = sink + i;
  return sink;
}

namespace geometry {
struct Path {
  Point points[4];
  EXPORT int length() const;
  EXPORT int length(unsigned long from, bool (*keep)(const Point &, ...), int Point::*axis, const char *const *names);
};

int Path::length() const {
  Point last = points[3];
  sink = hidden(distance(points[0], &last));
  return hidden(distance(points[1], &last)) + 1;
}

int Path::length(unsigned long from, bool (*keep)(const Point &, ...), int Point::*axis, const char *const *names) {
  if (keep(points[from], names)) sink = points[from].*axis;
  return length() + 2;
}
}  // namespace geometry

extern "C" {
EXPORT int plain(int count) { return hidden(count) + 3; }

EXPORT int leaf(int count) { return count + sink; }

__attribute__((noinline)) int unexported(int count) { return plain(count) + hidden(count); }

EXPORT int __stdcall standard(int a, int b) { return unexported(a) + b; }

EXPORT int __fastcall fast(int a, int b) { return standard(a, b) + 4; }

int main() {
#ifndef _WIN32
  sink = imported(sink);
#endif
  return fast(sink, leaf(sink)) + 5;
}
}
