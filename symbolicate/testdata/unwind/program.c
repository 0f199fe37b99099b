// A program without a C library, whose every instruction make.py records. It has recursion, a frame of varying
// size, an over-aligned frame, a tail call, a call through a pointer, a call through the PLT and a signal handler.

#define APART __attribute__((noinline, used))

typedef long (*function)(long);
volatile long sink;

#ifdef __aarch64__
enum { SIGACTION = 134, KILL = 129, GETPID = 172, EXIT = 93 };

static inline long call_kernel(long number, long a, long b, long c, long d) {
  register long x8 __asm__("x8") = number;
  register long x0 __asm__("x0") = a;
  register long x1 __asm__("x1") = b;
  register long x2 __asm__("x2") = c;
  register long x3 __asm__("x3") = d;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
  return x0;
}

#define START "mov x29, 0; mov x30, 0; bl run"
#define RETURN_FROM_SIGNAL "mov x8, 139; svc 0"
#else
enum { SIGACTION = 13, KILL = 62, GETPID = 39, EXIT = 60 };

static inline long call_kernel(long number, long a, long b, long c, long d) {
  register long r10 __asm__("r10") = d;
  __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10) : "rcx", "r11", "memory");
  return number;
}

#define START "xor %ebp, %ebp; call run"
#define RETURN_FROM_SIGNAL "mov $15, %rax; syscall"
#endif

// Neither has a table, as in musl.
#define ASSEMBLY(name, code) __asm__(".text; .globl " name "; .type " name ", %function; " name ": " code "; nop; .size " name ", .-" name)
ASSEMBLY("_start", START);
ASSEMBLY("return_from_signal", RETURN_FROM_SIGNAL);
void return_from_signal(void);

APART long leaf(long n) { return sink += n; }

APART long tail_call(long n) { return leaf(n + 1); }

APART long recurse(long n) {
  long kept = sink;
  long result = n ? recurse(n - 1) : tail_call(n);
  sink = kept;
  return result + kept;
}

APART long varying(long n) {
  volatile long *room = __builtin_alloca(n * 8);
  room[0] = recurse(2);
  return room[0];
}

APART long aligned(long n) {
  volatile long wide __attribute__((aligned(64))) = n;
  volatile long *room = __builtin_alloca(n * 8);
  room[0] = varying(wide);
  return room[0] + wide;
}

// lld 19 cannot link this program with an indirect function.
#ifdef __clang__
#define through_plt recurse
static void fill_plt(void) {}
#else
function volatile chosen = recurse;
static function choose(void) { return chosen; }
long through_plt(long) __attribute__((ifunc("choose")));

extern struct relocation {
  function *slot;
  long kind;
  function (*resolver)(void);
} __rela_iplt_start[];

static void fill_plt(void) { *__rela_iplt_start[0].slot = __rela_iplt_start[0].resolver(); }
#endif

function volatile through_pointer = aligned;

// The debugger sees a handler only after its first instruction, so that one must change nothing.
__attribute__((patchable_function_entry(1))) APART void on_signal(int number) { sink = recurse(number & 1) + 1; }

APART long interrupted(void) {
  const long user_signal = 10, has_restorer = 0x4000000;
  long action[4] = {(long)on_signal, has_restorer, (long)return_from_signal, 0};
  call_kernel(SIGACTION, user_signal, (long)action, 0, 8);
  return call_kernel(KILL, call_kernel(GETPID, 0, 0, 0, 0), user_signal, 0, 0) + sink;
}

APART void run(void) {
  fill_plt();
  sink = through_pointer(3);
  sink = through_plt(1);
  sink = interrupted();
  call_kernel(EXIT, 0, 0, 0, 0);
}
