// Built twice, with NAME(x) giving each library's functions names of their own.
__attribute__((noinline)) int NAME(first)(int x) { return x * 3 + SEED; }
__attribute__((noinline)) static int NAME(local)(int x) { return NAME(first)(x) ^ 0x55; }
// make.py leaves this one to the export trie alone.
__attribute__((noinline)) int NAME(trie_only)(int x) { return NAME(local)(x) + NAME(first)(x); }
// make.py leaves nothing of this one but its start.
__attribute__((noinline)) static int NAME(nameless)(int x) { return NAME(trie_only)(x) - 7; }
int NAME(last)(int x) { return NAME(nameless)(x) * NAME(local)(x + 1); }
