#!/usr/bin/env python3
"""Build Tokay's acceptance cases: real binaries, a raw Gecko profile, the answer.

    make_cases.py --seed N --out DIR [--only CASE ...]

The sources in src/ are compiled and linked for real. Stacks follow the call
instructions in llvm-objdump's disassembly. Expected names come from
llvm-symbolizer and llvm-nm, run on the complete build before anything is
stripped or split; this script reads no debug information itself.

Needs clang, lld and the LLVM tools (version 19), gcc, g++, GNU binutils, dwz
and rustc.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import cases_addresses  # noqa: F401 (registers its cases)
import cases_choosing  # noqa: F401 (registers its cases)
import cases_elf  # noqa: F401 (registers its cases)
import cases_macho  # noqa: F401 (registers its cases)
import cases_windows  # noqa: F401 (registers its cases)
from case import CASES, Case
from tools import SOURCES


def check_for_local_paths(folder: Path, scratch: Path) -> None:
    local = {f"/{path.parts[1]}/".encode() for path in (scratch, SOURCES, Path.home(), folder)}
    for path in folder.rglob("*"):
        if path.is_file():
            data = path.read_bytes()
            assert not any(prefix in data for prefix in local), f"{path} names a folder of this machine"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=CASES, metavar="CASE")
    options = parser.parse_args()
    for name in options.only or CASES:
        folder = options.out.resolve() / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        with tempfile.TemporaryDirectory() as scratch:
            scratch = Path(scratch).resolve()
            c = Case(name, options.seed, folder, scratch)
            CASES[name](c)
            c.write(" ".join(CASES[name].__doc__.split()))
            check_for_local_paths(folder, scratch)
        print(name)


if __name__ == "__main__":
    main()
