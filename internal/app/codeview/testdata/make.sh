#!/usr/bin/env bash
# Builds total.cpp in the ways that the tests need. It needs clang-19, lld-19 and llvm-19.
# The tests put their server's port in the place of the zeros in srcsrv.txt.
# total.json has made-up samples in embedded.so, for the guide's picture.
set -euo pipefail
cd "$(dirname "$0")"

flags=(-O2 -fno-unroll-loops -fno-exceptions -ffreestanding)

elf() {
  clang++-19 --target="$2-linux-gnu" "${flags[@]}" -DIMPORTED= -gdwarf-5 -ffile-compilation-dir=/no-such-folder \
    -fPIC -shared -nostdlib -fuse-ld=lld -Wl,--build-id=sha1 "${@:3}" total.cpp -o "$1"
}

elf x86_64.so x86_64
elf arm64.so aarch64
elf embedded.so x86_64 -gembed-source -fno-plt

clang++-19 --target=x86_64-pc-windows-msvc "${flags[@]}" '-DIMPORTED=__declspec(dllimport)' -g -gcodeview \
  -gno-codeview-command-line -ffile-compilation-dir=. -Xclang -object-file-name=total.obj -c total.cpp -o total.obj
printf 'LIBRARY other.dll\nEXPORTS\nexternal\n' >other.def
llvm-dlltool-19 -m i386:x86-64 -d other.def -l other.lib
lld-link-19 total.obj other.lib /dll /noentry /nodefaultlib /noimplib /opt:noref /debug /timestamp:305419896 \
  /out:windows.dll /pdbaltpath:windows.pdb '/pdbsourcepath:C:\no-such-folder' /pdbstream:srcsrv=srcsrv.txt
rm total.obj other.def other.lib
