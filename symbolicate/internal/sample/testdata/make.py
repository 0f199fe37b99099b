#!/usr/bin/env python3
"""Builds sample.cpp for Windows and macOS, and records what LLVM's tools say of each build.

NAME.txt has a line for each run of addresses in a function: its start and end, then
name:file:line for the function and each inlined call. It comes from the build's DWARF.
"""
import itertools
import json
import re
import shutil
import subprocess
from pathlib import Path, PureWindowsPath

HERE = Path(__file__).parent


def run(*command: str, stdin: str = "") -> str:
    return subprocess.run(command, cwd=HERE, input=stdin, text=True, check=True, stdout=subprocess.PIPE).stdout


def compile_for(target: str, output: str, *flags: str) -> None:
    run("clang++-19", f"--target={target}", "-O2", "-gdwarf-4", "-w", "-fno-exceptions", "-ffreestanding",
        "-fasynchronous-unwind-tables", "-fvisibility=hidden", "-ffile-compilation-dir=/src",
        "-gno-codeview-command-line", *flags, "-c", "sample.cpp", "-o", output)


def record(name: str, binary: str, base: int) -> None:
    functions = re.findall(r"DW_TAG_subprogram\s+DW_AT_low_pc\s+\((\w+)\)\s+DW_AT_high_pc\s+\((\w+)\)",
                           run("llvm-dwarfdump-19", binary))
    addresses = sorted(a for low, high in functions for a in range(int(low, 16), int(high, 16)))
    answers = run("llvm-symbolizer-19", f"--obj={binary}", "--functions=short", "--output-style=JSON",
                  stdin="".join(f"{a:#x}\n" for a in addresses))
    chains = [" ".join(f"{f['FunctionName']}:{PureWindowsPath(f['FileName']).name}:{f['Line']}"
                       for f in reversed(json.loads(line)["Symbol"])) for line in answers.splitlines()]
    lines = []
    for (_, chain), rows in itertools.groupby(enumerate(addresses), lambda row: (row[1] - row[0], chains[row[0]])):
        span = [address - base for _, address in rows]
        lines.append(f"{span[0]:x} {span[-1] + 1:x} {chain}\n")
    (HERE / f"{name}.txt").write_text("".join(lines))


def windows(name: str, cpu: str) -> None:
    """NAME.exe has DWARF, COFF symbols and a PDB; NAME.dll has the same code and only exports."""
    compile_for(f"{cpu}-pc-windows-msvc", "sample.obj", "-gcodeview", "-Xclang", "-object-file-name=sample.obj")
    link = ("lld-link-19", "sample.obj", "/nodefaultlib", "/entry:main", "/base:0x400000", "/timestamp:305419896",
            "/noimplib", "/safeseh:no")
    run(*link, f"/out:{name}.dll", "/dll", "/opt:noref,noicf")
    run(*link, f"/out:{name}.exe", "/subsystem:console", "/debug:full,dwarf,symtab", "/ignore:longsections",
        f"/pdbaltpath:C:\\src\\{name}.pdb", "/pdbsourcepath:C:\\src")
    record(name, f"{name}.exe", 0x400000)
    (HERE / "sample.obj").unlink()


def macos(name: str, cpu: str) -> None:
    """NAME has a debug map that points at NAME.o, and NAME.dwarf is its dSYM file."""
    compile_for(f"{cpu}-apple-macos11", f"{name}.o")
    run("ld64.lld-19", "-arch", cpu, "-platform_version", "macos", "11", "11", "-undefined", "dynamic_lookup",
        "-oso_prefix", ".", "-no_adhoc_codesign", f"{name}.o", "-o", name)
    run("dsymutil-19", "--oso-prepend-path=.", name)
    (HERE / f"{name}.dSYM/Contents/Resources/DWARF/{name}").rename(HERE / f"{name}.dwarf")
    shutil.rmtree(HERE / f"{name}.dSYM")
    record(name, f"{name}.dwarf", 0x100000000)


if __name__ == "__main__":
    windows("windows-x86", "i686")
    windows("windows-x86_64", "x86_64")
    windows("windows-arm64", "aarch64")
    macos("macos-x86_64", "x86_64")
    macos("macos-arm64", "arm64")
