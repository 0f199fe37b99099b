#!/bin/sh
# Builds a library whose global offset table has a slot of each kind, and prints their relocations.
set -eu
cd "$(dirname "$0")"
clang-19 --target=x86_64-linux -O1 -fPIC -fno-plt -ftls-model=initial-exec -shared -nostdlib -fuse-ld=lld \
  -Wl,--no-relax slots.c -o slots.so
llvm-objdump-19 --dynamic-reloc --syms slots.so
