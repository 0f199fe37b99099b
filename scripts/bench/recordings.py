"""Recordings of perf with deep stacks, of any size."""

import subprocess
import tempfile
from pathlib import Path

SOURCE = """#include <regex>
bool matches(const char *text, const char *pattern) { return std::regex_match(text, std::regex(pattern)); }
"""


def compiling(size: int, to: Path) -> None:
    """Records g++ with its stack bytes until the file has about a size. perf ends the loop once it has."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "regex.cpp").write_text(SOURCE)
        sampling = ["--event", "cpu-clock", "--freq", "3999", "--call-graph", "dwarf", "--mmap-pages", "4096"]
        output = ["--quiet", "--no-buildid-cache", "--max-size", f"{size}B", "--output", str(to)]
        loop = ["sh", "-c", "while g++ -O2 -S regex.cpp -o /dev/null; do :; done"]
        # perf reports the signal with which it ended the loop as its own status.
        subprocess.run(["perf", "record", *sampling, *output, *loop], cwd=folder, check=False)
    if not to.exists() or to.stat().st_size < size:
        raise OSError("perf could not record g++; it needs root, or kernel.perf_event_paranoid at 2 or less")
