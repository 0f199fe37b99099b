"""The second table: the work for each action in the window, from the Go benchmarks in ui."""

import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from inputs import ROOT
from measure import Failure

# Milliseconds allowed, by a word in the action's name. The first that fits applies.
TARGETS = {
    "fuzzy|show a thread": 100,
    "invert|range|search|transform|names": 50,
    "scroll|expand|select|hover|pan|zoom": 16,
    # The benchmark itself checks that these rows come before the rest of the file. This is how soon.
    "first rows": 500,
}
PROFILES = {"wide": "Many call nodes", "large": "Many threads"}
HEADINGS = ["Action", *PROFILES.values(), "Target", "Result"]
BASELINE_HEADINGS = ["Action", "Profile", "Tokay", "Baseline", "Time"]

# Figures by action, profile and unit.
Results = dict[str, dict[str, dict[str, float]]]


def rows(wide: Path, large: Path) -> list[list[str]]:
    return [row(action, by_profile) for action, by_profile in run_benchmarks(ROOT, wide, large).items()]


def baseline_rows(wide: Path, large: Path, baseline_source: Path) -> list[list[str]]:
    """Compares the benchmarks with those of another checkout. An action that one side lacks has an empty cell."""
    ours = run_benchmarks(ROOT, wide, large)
    theirs = run_benchmarks(baseline_source, wide, large)
    table = []
    for action in ours | theirs:
        for profile, title in PROFILES.items():
            our_figures = ours.get(action, {}).get(profile, {})
            their_figures = theirs.get(action, {}).get(profile, {})
            ratio = ""
            if our_figures and their_figures:
                ratio = f"{our_figures['ns/op'] / their_figures['ns/op']:.2f} times as long"
            if our_figures or their_figures:
                table.append([action, title, describe(our_figures), describe(their_figures), ratio])
    return table


def run_benchmarks(source: Path, wide: Path, large: Path) -> Results:
    env = os.environ | {"TOKAY_BENCH_WIDE": str(wide), "TOKAY_BENCH_LARGE": str(large), "CGO_ENABLED": "0"}
    argv = ["go", "test", "./ui", "-run", "XXX", "-bench", "Window", "-timeout", "30m"]
    done = subprocess.run(argv, cwd=source, env=env, stdout=subprocess.PIPE, text=True, check=False)
    results = parse(done.stdout)
    if done.returncode or not results:
        raise Failure(f"the window's benchmarks did not run:\n{done.stdout}")
    return results


def parse(output: str) -> Results:
    """Reads lines like "BenchmarkWindow/wide/scroll-2  100  3500 ns/op" into figures by action, profile and unit."""
    results: Results = defaultdict(dict)
    for name, figures in re.findall(r"^BenchmarkWindow(\S*?)(?:-\d+)?\s+\d+\s+(.*)$", output, re.MULTILINE):
        parts = name.strip("/").split("/")
        # An action that brings its own data has no profile in its name.
        profile = next((part.lower() for part in parts if part.lower() in PROFILES), "wide")
        action = " ".join(part for part in parts if part.lower() != profile).replace("_", " ")
        words = figures.split()
        results[action][profile] = dict(zip(words[1::2], map(float, words[::2]), strict=True))
    return results


def row(action: str, by_profile: dict[str, dict[str, float]]) -> list[str]:
    cells = [describe(by_profile.get(profile, {})) for profile in PROFILES]
    target = next((ms for words, ms in TARGETS.items() if re.search(words, action, re.IGNORECASE)), None)
    if target is None:
        return [action, *cells, "", ""]
    slowest = max(figures["ns/op"] for figures in by_profile.values()) / 1e6
    return [action, *cells, f"{target} ms", "pass" if slowest <= target else "MISS"]


def describe(figures: dict[str, float]) -> str:
    return ", ".join(f"{n / 1e6:,.2f} ms" if unit == "ns/op" else f"{n:g} {unit}" for unit, n in figures.items())
