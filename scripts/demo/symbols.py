#!/usr/bin/env python3
"""Writes assets/demo/symbols: a Breakpad file for the C library, the only one with frames in the demo.

Every name, file and line comes from llvm-nm, llvm-symbolizer and objdump, for the sampled addresses only. Run it
where record.py ran, with libc6-dbg installed.
"""

import gzip
import json
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DEMO = Path(__file__).resolve().parents[2] / "assets/demo"
STUB_SIZE = 16
Json = dict[str, Any]


@dataclass(frozen=True, order=True)
class Library:
    name: str
    path: str
    breakpad_id: str
    code_id: str

    def debug_file(self) -> Path:
        return Path("/usr/lib/debug/.build-id", self.code_id[:2], self.code_id[2:] + ".debug")


@dataclass(frozen=True, order=True)
class Function:
    start: int
    size: int
    name: str


def processes(profile: Json) -> Iterator[Json]:
    yield profile
    for child in profile["processes"]:
        yield from processes(child)


def sampled_addresses(profile: Json) -> dict[Library, set[int]]:
    # Child processes list the executable without a name, so libraries are known by their IDs.
    known = {
        lib["breakpadId"]: Library(lib["debugName"], lib["path"], lib["breakpadId"], lib["codeId"])
        for process in processes(profile)
        for lib in process["libs"]
        if lib["path"].startswith("/")
    }
    sampled: dict[Library, set[int]] = defaultdict(set)
    for process in processes(profile):
        locations = {t["stringTable"][frame[0]] for t in process["threads"] for frame in t["frameTable"]["data"]}
        addresses = {int(location, 16) for location in locations if location.startswith("0x")}
        for lib in process["libs"]:
            for address in addresses:
                if lib["start"] < address < lib["end"] and lib["breakpadId"] in known:
                    relative = address - lib["start"] + lib["offset"]
                    # A caller is looked up one byte before its return address.
                    sampled[known[lib["breakpadId"]]] |= {relative, relative - 1}
    return sampled


def functions(lib: Library) -> list[Function]:
    source = [str(lib.debug_file())] if lib.debug_file().exists() else ["--dynamic", lib.path]
    listing = subprocess.check_output(
        ["llvm-nm-19", "--defined-only", "--print-size", "--demangle", *source], text=True
    )
    rows = (line.split(maxsplit=3) for line in listing.splitlines())
    return [
        Function(int(start, 16), int(size, 16), name.split("@")[0])
        for start, size, kind, name in rows
        if kind in "tTwW"
    ]


def stubs(lib: Library) -> list[Function]:
    """Returns the entries of the PLT. objdump labels one for an indirect function by its resolver's address."""
    exports = subprocess.check_output(["llvm-nm-19", "--defined-only", "--dynamic", lib.path], text=True)
    resolvers = {int(start, 16): name for start, name in re.findall(r"^(\w+) i (\w+)", exports, re.MULTILINE)}
    listing = subprocess.check_output(["objdump", "--disassemble", "--section=.plt", lib.path], text=True)
    found = []
    for start, resolver, name in re.findall(r"^(\w+) <(?:\*ABS\*\+(\w+)|(\w+))@plt>:", listing, re.MULTILINE):
        target = name or resolvers.get(int(resolver, 16))
        if target:
            found.append(Function(int(start, 16), STUB_SIZE, f"{target}@plt"))
    return found


def inline_chains(lib: Library, addresses: set[int]) -> dict[int, list[Json]]:
    """Returns the frames of each address that has a source line, outermost first."""
    if not lib.debug_file().exists():
        return {}
    output = subprocess.check_output(
        ["llvm-symbolizer-19", "--output-style=JSON", f"--obj={lib.debug_file()}"],
        input="".join(f"{address:#x}\n" for address in addresses),
        text=True,
    )
    answers = map(json.loads, output.splitlines())
    return {int(a["Address"], 16): a["Symbol"][::-1] for a in answers if a["Symbol"][0]["Line"]}


def records(lib: Library, addresses: set[int]) -> list[str]:
    table = functions(lib) + stubs(lib)
    chains = inline_chains(lib, addresses)
    by_function = defaultdict(list)
    for address in sorted(addresses):
        if owner := next((f for f in table if f.start <= address < f.start + f.size), None):
            by_function[owner].append(address)

    files: dict[str, int] = {}
    origins: dict[str, int] = {}
    body = []
    for function, inside in sorted(by_function.items()):
        located = [address for address in inside if address in chains]
        name = chains[located[0]][0]["FunctionName"] if located else function.name
        body.append(f"FUNC {function.start:x} {function.size:x} 0 {name}")
        lines = []
        for address in located:
            chain = chains[address]
            places = [f"{frame['Line']} {files.setdefault(frame['FileName'], len(files))}" for frame in chain]
            for depth, callee in enumerate(chain[1:]):
                origin = origins.setdefault(callee["FunctionName"], len(origins))
                body.append(f"INLINE {depth} {places[depth]} {origin} {address:x} 1")
            lines.append(f"{address:x} 1 {places[-1]}")
        body += lines
    return [f"FILE {i} {f}" for f, i in files.items()] + [f"INLINE_ORIGIN {i} {o}" for o, i in origins.items()] + body


def main() -> None:
    out = DEMO / "symbols"
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    profile = json.loads(gzip.decompress((DEMO / "profile.json.gz").read_bytes()))
    for lib, addresses in sorted(sampled_addresses(profile).items()):
        if body := records(lib, addresses):
            head = [f"MODULE Linux x86_64 {lib.breakpad_id} {lib.name}", f"INFO CODE_ID {lib.code_id.upper()}"]
            (out / f"{lib.name}.sym").write_text("\n".join(head + body) + "\n")


if __name__ == "__main__":
    main()
