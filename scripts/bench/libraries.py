"""Symbol files to name addresses with: real ones from Debian, and a Breakpad file of any size."""

import bisect
import itertools
import mmap
import random
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import profiles

SHT_SYMTAB, SHT_NOTE, STT_FUNC, PT_LOAD = 2, 7, 2, 1
BREAKPAD_ID = "0123456789ABCDEF0123456789ABCDEF0"


class Elf:
    """The few facts needed from a little-endian ELF64 file."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        segments_at, sections_at = struct.unpack_from("<QQ", self.data, 32)
        segment_size, segments, section_size, sections = struct.unpack_from("<4H", self.data, 54)
        headers = (struct.unpack_from("<II6Q", self.data, segments_at + i * segment_size) for i in range(segments))
        self.base: int = next(header[3] for header in headers if header[0] == PT_LOAD)
        self.sections = [
            struct.unpack_from("<II4Q", self.data, sections_at + i * section_size) for i in range(sections)
        ]

    def contents(self, section_type: int) -> Iterator[bytes]:
        return (self.data[at : at + size] for _, kind, _, _, at, size in self.sections if kind == section_type)

    def build_id(self) -> bytes:
        note = next(note for note in self.contents(SHT_NOTE) if note[8:16] == b"\3\0\0\0GNU\0")
        return note[16 : 16 + note[4]]

    def breakpad_id(self) -> str:
        """The build ID's first 16 bytes read as a little-endian GUID, then age 0."""
        b = self.build_id().ljust(16, b"\0")
        return (b[3::-1] + b[5:3:-1] + b[7:5:-1] + b[8:16]).hex().upper() + "0"

    def functions(self) -> list[tuple[int, int]]:
        """Sorted (library-relative start, size) of each defined function."""
        symbols = (symbol for table in self.contents(SHT_SYMTAB) for symbol in struct.iter_unpack("<IBBHQQ", table))
        sizes = {at - self.base: n for _, info, _, defined, at, n in symbols if info & 15 == STT_FUNC and defined and n}
        return sorted(sizes.items())


def pick_addresses(functions: list[tuple[int, int]], count: int) -> list[int]:
    """Distinct addresses, uniform over the bytes of all functions."""
    ends = list(itertools.accumulate(size for _, size in functions))
    draw = random.Random(1).random  # the one method that is stable across Python versions
    picked: set[int] = set()
    while len(picked) < min(count, ends[-1] // 2):
        byte = int(draw() * ends[-1])
        which = bisect.bisect_right(ends, byte)
        start, size = functions[which]
        picked.add(start + byte - (ends[which] - size))
    return sorted(picked)


def fetch_debug_file(package: str, to: Path) -> None:
    """Unpacks, without installing it, the debug file of the program that a Debian package is named for."""
    with tempfile.TemporaryDirectory(dir=to.parent) as name:
        scratch = Path(name)
        subprocess.run(["apt-get", "download", package, f"{package}-dbg"], cwd=scratch, stdout=sys.stderr, check=True)
        for archive in scratch.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", archive, scratch], check=True)
        build_id = Elf(scratch / "usr/bin" / package).build_id().hex()
        (scratch / "usr/lib/debug/.build-id" / build_id[:2] / f"{build_id[2:]}.debug").rename(to)


def breakpad(name: str, size: int) -> Iterator[bytes]:
    """A Breakpad file of at least size bytes, in which line and inline records outweigh names, as in libxul's."""
    files, origins = max(1, size // 20_000), max(1, size // 2_000)
    draw = random.Random(1).random

    def signature(function: int) -> str:
        return f"{profiles.native_name(function)}(engine::Context const&, RefPtr<engine::Node>, unsigned int)"

    head = [f"MODULE Linux x86_64 {BREAKPAD_ID} {name}\n"]
    head += (f"FILE {i} /builds/engine/{profiles.NOUNS[i % 16].lower()}/Source{i}.cpp\n" for i in range(files))
    head += (f"INLINE_ORIGIN {i} {signature(i)}\n" for i in range(origins))
    text = "".join(head)
    yield text.encode()

    written, start, function = len(text), 0x1000, origins
    while written < size:
        lines, file, first_line = 4 + int(200 * draw() ** 3), int(files * draw()), 1 + int(3000 * draw())
        records = [f"FUNC {start:x} {8 * lines:x} 0 {signature(function)}\n"]
        for at in range(start, start + 8 * (lines - 3), 64):
            for depth in range(1 + int(3 * draw())):
                records.append(
                    f"INLINE {depth} {first_line} {file} {int(origins * draw())} {at:x} {32 - 8 * depth:x}\n"
                )
        records += (f"{start + 8 * i:x} 8 {first_line + i} {file}\n" for i in range(lines))
        text = "".join(records)
        yield text.encode()
        written, start, function = written + len(text), start + 8 * lines, function + 1


def breakpad_functions(path: Path) -> list[tuple[int, int]]:
    with path.open("rb") as file:
        records = (line.split(maxsplit=3) for line in file if line.startswith(b"FUNC "))
        return [(int(start, 16), int(size, 16)) for _, start, size, _ in records]
