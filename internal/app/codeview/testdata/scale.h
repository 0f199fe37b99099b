inline int square(int value) { return value * value; }

inline int scale(int value) { return square(value) ^ 5; }
