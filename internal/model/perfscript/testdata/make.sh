#!/usr/bin/env bash
# Records a small program once, and prints the recording with several sets of fields.
# report.txt is perf's own count of each function's samples, which the tests compare with.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

cat >spin.c <<'END'
static inline unsigned mix(unsigned x) { return x * 2654435761u ^ x >> 7; }

__attribute__((noinline)) unsigned spin(unsigned n) {
	unsigned x = 1;
	for (unsigned i = 0; i < n; i++) x = mix(x) + i;
	return x;
}

__attribute__((noinline)) unsigned count(unsigned n) {
	volatile unsigned x = 0;
	while (x < n) x++;
	return x;
}

int main(void) { return spin(8000000) + count(20000000) == 1; }
END
gcc -O1 -g -fdebug-prefix-map="$work"=/opt/demo spin.c -o 'spin 2: a'
perf record -q -e cpu-clock:u -c 4000000 --sample-cpu --call-graph dwarf './spin 2: a'

show() {
	local name=$1
	shift
	perf script "$@" | sed "s|$work|/opt/demo|g" >"$here/$name.txt"
}
show default
show pid-misc-ns -F +pid,+misc --ns
show srcline -F +srcline
show no-chains -G -F +period
show no-period -F comm,pid,tid,time,event,ip,sym,dso
show no-time -F comm,tid,event,ip,sym,dso
show frames-only -F ip,sym
perf report --stdio --no-children -g none -F sample,symbol -q | grep . | sed 's/ *$//' >"$here/report.txt"
