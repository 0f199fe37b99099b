"""The benchmark's inputs. Each is made when first asked for, and kept."""

import os
import random
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import libraries
import profiles
import recordings
import sourcemaps
import traces
import windows

ROOT = Path(__file__).resolve().parents[2]
RECORDING = ROOT / "testdata/profiles/firefox-esr-153.json.gz"
TRACE = ROOT / "internal/model/chrome/testdata/page.json.gz"
PROCESSED_RECORDING = ROOT / "testdata/profiles/firefox-esr-153-processed-75.json.gz"
CASES = ROOT / "testdata/cases"
CEPH_PACKAGES = {"mid": "ceph-mon", "large": "ceph-osd"}


@dataclass(frozen=True)
class Library:
    """A symbol file, the addresses to name in it, and a profile that samples them."""

    file: Path
    name: str
    breakpad_id: str
    addresses: list[int]
    profile: Path


def made(path: Path, make: Callable[[Path], object]) -> Path:
    if not path.exists():
        print(f"Making {path}", file=sys.stderr)
        path.parent.mkdir(parents=True, exist_ok=True)
        # Renamed last, so that an interrupted run leaves nothing that looks finished.
        unfinished = path.with_name(path.name + ".part")
        make(unfinished)
        unfinished.rename(path)
    return path


def written(path: Path, pieces: Iterable[bytes]) -> Path:
    def write(to: Path) -> None:
        with to.open("wb") as file:
            file.writelines(pieces)

    return made(path, write)


@dataclass(frozen=True)
class Inputs:
    folder: Path
    scale: float

    def scaled(self, full: int) -> int:
        return max(1, round(full * self.scale))

    def copies(self, megabytes: int) -> Path:
        size = self.scaled(megabytes * 10**6)
        return written(self.folder / f"copies-{size}.json", profiles.copies(RECORDING, size))

    def chrome_trace(self, megabytes: int) -> Path:
        size = self.scaled(megabytes * 10**6)
        return written(self.folder / f"trace-{size}.json", traces.copies(TRACE, size))

    def long_processed(self, megabytes: int) -> Path:
        size = self.scaled(megabytes * 10**6)
        return written(self.folder / f"processed-{size}.json", profiles.long_processed(PROCESSED_RECORDING, size))

    def perf_dwarf(self, megabytes: int) -> Path:
        size = self.scaled(megabytes * 10**6)
        return made(self.folder / f"dwarf-{size}.data", lambda to: recordings.compiling(size, to))

    def gzipped(self, plain: Path) -> Path:
        def pack(to: Path) -> None:
            with to.open("wb") as file:
                subprocess.run(["gzip", "--no-name", "--stdout", plain], stdout=file, check=True)

        return made(plain.with_name(plain.name + ".gz"), pack)

    def wide(self) -> Path:
        nodes = self.scaled(5_000_000)
        return written(self.folder / f"wide-{nodes}.json", profiles.wide(nodes))

    def library(self, file: Path, name: str, breakpad_id: str, functions: list[tuple[int, int]]) -> Library:
        addresses = libraries.pick_addresses(functions, self.scaled(20_000))
        profile = self.folder / f"sampling-{breakpad_id}-{len(addresses)}-{addresses[-1]:x}.json"
        written(profile, profiles.sampling(name, breakpad_id, addresses))
        return Library(file, name, breakpad_id, addresses, profile)

    def elf(self, file: Path) -> Library:
        elf = libraries.Elf(file)
        return self.library(file, file.name, elf.breakpad_id(), elf.functions())

    def ceph(self, size: str) -> Library:
        package = CEPH_PACKAGES[size]
        cache = Path(os.environ.get("TOKAY_BENCH_CEPH", self.folder)).resolve()
        return self.elf(made(cache / size / "symbols" / package, lambda to: libraries.fetch_debug_file(package, to)))

    def breakpad(self) -> Library:
        size, name = self.scaled(500 * 10**6), "libengine.so"
        file = self.folder / f"breakpad-{size}" / name / libraries.BREAKPAD_ID / f"{name}.sym"
        written(file, libraries.breakpad(name, size))
        return self.library(file, name, libraries.BREAKPAD_ID, libraries.breakpad_functions(file))

    def pdb(self) -> Library:
        size = self.scaled(200 * 10**6)
        folder = made(self.folder / f"pdb-{size}", lambda to: windows.link("engine", size, to))
        dll = windows.Dll(folder / "engine.dll")
        return self.library(folder / "engine.pdb", "engine.pdb", dll.breakpad_id(), [(dll.code_start, dll.code_size)])

    def batch(self, library: Library, count: int) -> Path:
        """A folder of profiles, each of which samples another half of a library's addresses."""

        def fill(folder: Path) -> None:
            folder.mkdir(exist_ok=True)
            for number in range(count):
                draw = random.Random(number).random
                addresses = [address for address in library.addresses if draw() < 0.5]
                pieces = profiles.sampling(library.name, library.breakpad_id, addresses)
                (folder / f"run{number}.json").write_bytes(b"".join(pieces))

        return made(self.folder / f"batch-{count}-{library.profile.stem}", fill)

    def source_map(self) -> tuple[Path, Path, int]:
        """A map, a profile of its script, and how many functions that samples."""
        files = sourcemaps.files_for(self.scaled(50 * 10**6))
        folder = self.folder / f"map-{files}"
        source_map = written(folder / "app.js.map", sourcemaps.source_map(files))
        profile = written(folder / "profile.json", sourcemaps.profile(files))
        return source_map, profile, len(sourcemaps.sampled(files))

    def haystack(self) -> tuple[Path, Library]:
        """A build folder of sources, data and other builds, with one wanted library under a misleading name."""
        count, wanted = self.scaled(20_000), CASES / "dwarf5/symbols/libxul.so"

        def fill(root: Path) -> None:
            source, data = b"int function(void);\n" * 400, random.Random(1).randbytes(8000)
            other_build = (CASES / "dwarf4/symbols/libxul.so").read_bytes()
            kinds = [(".h", source)] * 3 + [(".cpp", source)] * 3 + [(".dat", data)] * 2 + [(".so", other_build)] * 2
            for number in range(count):
                suffix, content = kinds[number % len(kinds)]
                path = root / f"module{number // 1000}/part{number // 50}/file{number}{suffix}"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            shutil.copyfile(wanted, path)

        return made(self.folder / f"folder-{count}", fill), self.elf(wanted)
