#!/usr/bin/env python3
"""Records programs with `perf record --call-graph dwarf`, and compares Tokay's stacks with those of `perf script`.

    scripts/unwinding/compare.py TOKAY [BUILD...]

It needs perf with the right to record, g++, clang-19, lld-19 and rustc. Two stacks are equal if their frames outside
the kernel have the same libraries and addresses. It fails if fewer than 99.5% of some build's stacks are equal.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
BUILDS = {
    "gcc": "g++ -O2 -g1 -pthread workload.cpp",
    "clang-lld": "clang++-19 -O2 -g1 -pthread -fuse-ld=lld-19 workload.cpp",
    "rust": "rustc -O -C debuginfo=1 workload.rs",
}
LEAST_EQUAL = 0.995
KERNEL_START = 1 << 63

# A library's name, and an address in it that counts from its first segment. Stacks are innermost first.
Frame = tuple[str, int]
Stacks = dict[str, list[list[Frame]]]


def run(*argv: str | Path, home: Path) -> str:
    """The home is where perf keeps its copy of the vDSO."""
    env = {"HOME": str(home), "PATH": os.environ["PATH"]}
    return subprocess.run(argv, env=env, check=True, capture_output=True, text=True).stdout


@cache
def segments_of(path: str) -> list[tuple[int, int]]:
    """Returns the file offset and the address of each loaded segment."""
    listing = subprocess.run(["readelf", "-lW", path], capture_output=True, text=True, check=False).stdout
    return [(int(offset, 16), int(address, 16)) for offset, address in re.findall(r"LOAD +(\S+) (\S+)", listing)]


def frame_at(path: str, position: int) -> Frame:
    """perf prints positions in files."""
    segments = segments_of(path) or [(0, 0)]
    offset, address = max(segment for segment in segments if segment[0] <= position)
    return Path(path).name, position - offset + address - segments[0][1]


def perf_stacks(recording: Path) -> Stacks:
    fields = ["-F", "tid,ip,dso", "--no-inline", "--max-stack", "4096"]
    stacks: Stacks = defaultdict(list)
    for sample in run("perf", "script", "-i", recording, *fields, home=recording.parent).strip().split("\n\n"):
        frames = [(path, int(ip, 16)) for ip, path in re.findall(r"^\s+([0-9a-f]+) \((.*)\)$", sample, re.MULTILINE)]
        # perf ends a stack that it cannot finish with the address -1.
        stacks[sample.split()[0]].append([frame_at(path, ip) for path, ip in frames if ip < KERNEL_START])
    return stacks


def frames_of(profile: dict[str, Any], stack: int | None) -> list[Frame]:
    """Leaves out inlined calls and the kernel."""
    tables = profile["shared"]
    frames = []
    while stack is not None:
        frame = tables["stackTable"]["frame"][stack]
        resource = tables["funcTable"]["resource"][tables["frameTable"]["func"][frame]]
        category = profile["meta"]["categories"][tables["frameTable"]["category"][frame]]["name"]
        if category != "Kernel" and tables["frameTable"]["inlineDepth"][frame] == 0:
            library = profile["libs"][tables["resourceTable"]["lib"][resource]]["name"] if resource >= 0 else ""
            frames.append((library, tables["frameTable"]["address"][frame]))
        stack = tables["stackTable"]["prefix"][stack]
    return frames


def tokay_stacks(tokay: Path, recording: Path) -> Stacks:
    export = recording.with_suffix(".json")
    run(tokay, "symbolicate", recording, "-o", export, home=recording.parent)
    profile = json.loads(export.read_text())
    return {
        str(thread["tid"]): [frames_of(profile, stack) for stack in thread["samples"]["stack"]]
        for thread in profile["threads"]
    }


def is_same(ours: Frame, theirs: Frame) -> bool:
    """Both take a byte off a return address. Only perf also takes it off the address that a signal handler returns
    to, and off the one that the signal interrupted."""
    return ours[0] == theirs[0] and ours[1] - theirs[1] in (0, 1)


def describe(ours: list[Frame], theirs: list[Frame]) -> str:
    shared = 0
    while shared < min(len(ours), len(theirs)) and is_same(ours[shared], theirs[shared]):
        shared += 1
    if shared == len(ours) == len(theirs):
        return "equal"
    place = f"at {ours[shared - 1][0]}+{ours[shared - 1][1]:#x}" if shared else "before the first frame"
    if shared == len(theirs):
        return f"perf stops {place}, and Tokay goes on"
    if shared == len(ours):
        return f"Tokay stops {place}, and perf goes on"
    if len(ours) > len(theirs) and all(map(is_same, reversed(ours), reversed(theirs[shared:]))):
        return f"perf skips a caller {place}"
    return f"they part {place}"


def compare(tokay: Path, build: str, folder: Path) -> bool:
    program = folder / build
    recording = folder / f"{build}.data"
    subprocess.run([*BUILDS[build].split(), "-o", program], cwd=HERE, check=True)
    run(
        "perf",
        "record",
        "-e",
        "cpu-clock",
        "--call-graph",
        "dwarf",
        "-m",
        "4096",
        "-o",
        recording,
        program,
        home=folder,
    )
    ours = tokay_stacks(tokay, recording)
    outcomes: Counter[str] = Counter()
    for thread, stacks in perf_stacks(recording).items():
        outcomes.update(describe(*pair) for pair in zip(ours[thread], stacks, strict=True))
    total = outcomes.total()
    equal = outcomes.pop("equal", 0)
    print(f"{build}: {equal} of {total} stacks are equal ({equal / total:.2%})")
    for outcome, count in outcomes.most_common():
        print(f"{count:8}  {outcome}")
    return equal / total >= LEAST_EQUAL


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tokay", type=Path)
    parser.add_argument("builds", nargs="*", default=list(BUILDS), help=f"any of {', '.join(BUILDS)}")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the programs and recordings there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        passed = [compare(options.tokay.resolve(), build, folder) for build in options.builds]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
