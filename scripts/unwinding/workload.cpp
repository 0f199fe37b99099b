// Work with many kinds of stack: threads, recursion, callbacks from the C library, the PLT, the vDSO,
// exceptions, frames of varying size and a signal handler.

#include <alloca.h>
#include <signal.h>
#include <sys/time.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <map>
#include <regex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

static volatile long sink;

static void on_timer(int) {
  for (int i = 0; i < 100000; i++) sink = sink + i;
}

static int compare(const void *a, const void *b) { return std::memcmp(a, b, sizeof(int)); }

static void sort_numbers() {
  std::vector<int> numbers(2000);
  std::generate(numbers.begin(), numbers.end(), std::rand);
  std::qsort(numbers.data(), numbers.size(), sizeof(int), compare);
}

static void count_words() {
  std::regex word("[a-z]+[0-9]{2,}");
  std::map<std::string, int> counts;
  for (int i = 0; i < 300; i++) {
    std::string text = "word" + std::to_string(i);
    counts[text] += std::regex_match(text, word);
  }
}

__attribute__((noinline)) static void descend(int depth) {
  if (depth == 0) throw std::runtime_error("the bottom");
  auto *room = static_cast<volatile char *>(alloca(depth * 8));
  room[0] = 1;
  descend(depth - 1);
  sink = room[0];
}

static void throw_from_depth() {
  for (int i = 0; i < 10; i++) {
    try {
      descend(20);
    } catch (const std::exception &) {
      sink = i;
    }
  }
}

static void read_clock() {
  for (int i = 0; i < 3000; i++) sink = std::chrono::steady_clock::now().time_since_epoch().count();
}

static void work() {
  for (int round = 0; round < 600; round++) {
    sort_numbers();
    count_words();
    throw_from_depth();
    read_clock();
  }
}

int main() {
  signal(SIGVTALRM, on_timer);
  itimerval often = {{0, 4000}, {0, 4000}};
  setitimer(ITIMER_VIRTUAL, &often, nullptr);
  std::thread other(work);
  work();
  other.join();
}
