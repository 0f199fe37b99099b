#!/usr/bin/env bash
# Makes the recordings, and perf's own listing of each. It needs root, and works in /opt/demo so that the
# recordings hold no private path. The figures in the tests of switches.data.gz must then be counted again.
set -euo pipefail
cd "$(dirname "$0")"

mkdir -p /opt/demo/fp /opt/demo/static
g++ -g -fno-omit-frame-pointer -pthread ledger.cpp -o /opt/demo/fp/ledger
g++ -g -fno-omit-frame-pointer -pthread -static ledger.cpp -o /opt/demo/static/ledger

record() { perf record -q -N --no-bpf-event -g -e cpu-clock "$@"; }
record -F 1999 -z -o zstd.data /opt/demo/fp/ledger
record -F 499 -o - /opt/demo/fp/ledger >pipe.data
record -F 1000 -e context-switches/period=1/ --switch-events -o switches.data /opt/demo/static/ledger

# Without the binaries, perf prints positions in their files.
rm /opt/demo/fp/ledger /opt/demo/static/ledger
for name in zstd pipe switches; do
	perf script -i $name.data -F tid,event,ip,dso --no-inline | gzip -9n >$name.txt.gz
done
perf script -i switches.data --show-switch-events --ns -F comm,pid,tid,time,period,event,ip,dso --no-inline |
	gzip -9n >waits.txt.gz
gzip -9nf pipe.data switches.data
