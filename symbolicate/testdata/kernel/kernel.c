// It stands in for the kernel and for a module of it.
__attribute__((section(".modinfo"), used)) static const char license[] = "license=none";
__attribute__((section(".data..percpu"))) long counter;

__attribute__((section(".init.text"))) int a_start(int x) { return x + 1; }
__attribute__((noinline)) static int read_block(int x) { return x * 3; }
int write_block(int x) { return read_block(x) + 7; }
__attribute__((section(".text.unlikely"))) int a_rare_case(int x) { return x - 1; }
