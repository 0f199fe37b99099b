extern volatile int sink;

namespace geometry {
struct Point { int x, y; };
enum class Unit { Pixel, Em };

template <class T> struct Box {
  T width, height;
  __attribute__((always_inline)) void grow(T by) {
    sink = width + by;
    sink = height + by;
  }
  __attribute__((always_inline)) T area(Unit unit) const {
    sink = int(unit);
    const_cast<Box *>(this)->grow(sink);
    return width * height;
  }
};

__attribute__((always_inline)) inline int distance(const Point &a, Point *const b) {
  Box<int> box{a.x - b->x, a.y - b->y};
  sink = box.area(Unit::Em);
  return sink;
}
}  // namespace geometry
