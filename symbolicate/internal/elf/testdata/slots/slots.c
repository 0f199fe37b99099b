// The slot of counter holds its place among a thread's variables. The padding makes that look like an address of code.
__asm__(".section .tbss,\"awT\",@nobits\n.zero 0x13f0\n.text");
static __thread long counter;

__attribute__((visibility("hidden"))) int own(void) { return 1; }
int imported(void);

long count(void) { return counter++ + imported(); }

// Compilers call a hidden function directly, so only assembly gives it a slot.
__asm__("call *own@GOTPCREL(%rip)");
