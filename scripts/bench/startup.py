"""The time from starting the real window until a profile's rows are on the screen, beside that of an empty window.

Xvfb keeps its screen in a file, so the pixels themselves say when each program is ready.
"""

import contextlib
import mmap
import statistics
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from inputs import ROOT
from measure import TOKAY, Failure, Word, fresh_environment

WIDTH, HEIGHT, BYTES_PER_PIXEL = 1280, 720, 4
TARGET_MS = 500
TIME_LIMIT_SECONDS = 60
# The call tree's figures lie in this corner. It is blank on the welcome page, and while a profile is being read.
CORNER_WIDTH, CORNER_LINES = 300, range(480, 660)


@dataclass(frozen=True)
class Screen:
    display: str
    image: mmap.mmap
    """In the XWD format, which is a header, a table of colours and then the pixels."""

    def corner(self) -> set[bytes]:
        """Returns the distinct lines of pixels in the corner."""
        (header_size,) = struct.unpack_from(">I", self.image, 0)
        (colours,) = struct.unpack_from(">I", self.image, 76)
        starts = (header_size + 12 * colours + line * WIDTH * BYTES_PER_PIXEL for line in CORNER_LINES)
        return {self.image[start : start + CORNER_WIDTH * BYTES_PER_PIXEL] for start in starts}

    def shows_a_window(self) -> bool:
        return any(any(line[:3]) for line in self.corner())

    def shows_rows(self) -> bool:
        """One row of text makes about ten distinct lines."""
        return len(self.corner()) >= 10


@contextlib.contextmanager
def black_screen() -> Iterator[Screen]:
    with tempfile.TemporaryDirectory() as folder:
        argv = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-br", "-noreset", "-fbdir", folder]
        argv += ["-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
        with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                number = server.stdout.readline().strip() if server.stdout else ""
                if not number:
                    raise Failure("Xvfb did not start")
                with Path(folder, "Xvfb_screen0").open("rb") as file:
                    yield Screen(f":{number}", mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            finally:
                server.terminate()


def milliseconds_until(is_ready: Callable[[Screen], bool], *argv: Word) -> float:
    with black_screen() as screen, fresh_environment() as env:
        env |= {"DISPLAY": screen.display, "LANG": "en_US.UTF-8"}
        started = time.monotonic()
        with subprocess.Popen(argv, env=env, stdin=subprocess.DEVNULL) as program:
            try:
                while not is_ready(screen):
                    if program.poll() is not None or time.monotonic() - started > TIME_LIMIT_SECONDS:
                        raise Failure(f"{argv[0]} did not show its window")
                    time.sleep(0.005)
                return 1000 * (time.monotonic() - started)
            finally:
                program.kill()


def build_empty_window(to: Path) -> Path:
    argv: list[Word] = ["go", "build", "-tags", "migrated_fynedo,no_metadata", "-ldflags=-s -w", "-o", to]
    subprocess.run([*argv, "./ui/desktop/internal/emptywindow"], cwd=ROOT, check=True)
    return to


HEADINGS = ["From the start of the program", "Tokay", "An empty Fyne window", "Beyond it", "Target", "Result"]


def row(profile: Path, empty_window: Path, runs: int) -> list[str]:
    ours, theirs = [], []
    for _ in range(runs):
        ours.append(milliseconds_until(Screen.shows_rows, TOKAY, profile))
        theirs.append(milliseconds_until(Screen.shows_a_window, empty_window))
    tokay, empty = statistics.median(ours), statistics.median(theirs)
    figures = [f"{ms:,.0f} ms" for ms in (tokay, empty, tokay - empty, TARGET_MS)]
    title = f"to the call tree of {profile.stat().st_size / 1e6:.0f} MB"
    return [title, *figures, "pass" if tokay - empty <= TARGET_MS else "MISS"]
