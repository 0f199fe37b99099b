#!/bin/sh
# Builds the libraries in this folder. It needs g++ and binutils for x86-64.
set -eu
cd "$(dirname "$0")"
build() {
	g++ -O2 -fPIC -shared -nostdlib -fdebug-prefix-map="$PWD"=/src/twins -Wa,--debug-prefix-map,"$PWD"=/src/twins \
		-Wl,--build-id,-z,max-page-size=16,-z,norelro,-z,noseparate-code "$@"
}
build -g -o dwarf.so disk.cc net.cc
build -g -flto -o lto.so disk.cc net.cc
build -o symbols.so disk.cc net.cc routines.s
