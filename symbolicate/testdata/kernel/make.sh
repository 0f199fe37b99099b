#!/bin/sh
# Builds a vmlinux and a module in Linux's layout, and prints the symbols that the tests expect.
set -eu
cd "$(dirname "$0")"
clang-19 --target=x86_64-linux -O1 -g -ffile-compilation-dir=/src -fno-asynchronous-unwind-tables -c kernel.c
ld.lld-19 -N -T kernel.ld --build-id=0x00112233445566778899aabbccddeeff00112233 kernel.o -o vmlinux
ld.lld-19 -r --build-id=0xffeeddccbbaa99887766554433221100ffeeddcc kernel.o -o disk.ko
rm kernel.o
llvm-objdump-19 --syms vmlinux disk.ko
