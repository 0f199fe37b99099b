// Inline functions that both halves of the sample share, so that they nest and get merged.
#define INLINE inline __attribute__((always_inline))

extern "C" int first_import(int), second_import(int);

namespace shapes {

template <typename T> struct Box {
  T width, height;
  INLINE T area() const { return first_import(width) * height; }
  INLINE T doubled() const {
    T once = area();
    return once + second_import(once);
  }
};

__attribute__((noinline)) inline int shared(int n) { return Box<int>{n, n + 1}.doubled(); }

int measure(int count);

}  // namespace shapes
