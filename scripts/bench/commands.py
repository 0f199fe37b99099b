"""The first table: Tokay's commands beside their peers."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import measure
from inputs import Inputs
from measure import Cost, Word

HEADINGS = ["Work", "Tokay", "Beside", "Time", "Peak memory", "Result"]
BASELINE_HEADINGS = ["Work", "Tokay", "Baseline", "Time", "Peak memory"]


@dataclass(frozen=True)
class Contest:
    """Tokay against the fastest of some peers. The limits are multiples of what that peer takes."""

    work: str
    tokay: Callable[[Word], Cost]  # takes the program to run
    peers: dict[str, Callable[[], Cost]]
    time_limit: float
    memory_limit: float | None = None
    file_megabytes: float | None = None  # if set, memory is held against this instead of the peer's
    unjudged: tuple[str, ...] = ()  # peers that do less of the work, and are only shown
    command: str = ""  # set if older builds of Tokay lack the command that is measured

    def runs_on(self, tokay: Path) -> bool:
        usage = subprocess.run([tokay, "--help"], capture_output=True, text=True, check=True).stdout
        return not self.command or f"\n  {self.command} " in usage

    def row(self, runs: int) -> list[str]:
        programs: list[Callable[[], Cost]] = [partial(self.tokay, measure.TOKAY), *self.peers.values()]
        # Taking turns spreads the machine's moods over all of them.
        rounds = [[program() for program in programs] for _ in range(runs)]
        ours, *theirs = (sorted(costs)[runs // 2] for costs in zip(*rounds, strict=True))
        fastest = min(cost for name, cost in zip(self.peers, theirs, strict=True) if name not in self.unjudged)
        time = ours.seconds / fastest.seconds
        passed, memory_text = time <= self.time_limit, ""
        if self.memory_limit:
            memory = ours.megabytes / (self.file_megabytes or fastest.megabytes)
            passed &= memory <= self.memory_limit
            memory_text = f"{memory:.2f} of the {'file' if self.file_megabytes else 'peer'}"
            memory_text += f" (target {self.memory_limit:.3g})"
        beside = "; ".join(f"{name}: {self.describe(cost)}" for name, cost in zip(self.peers, theirs, strict=True))
        return [self.work, self.describe(ours), beside, self.speed(time), memory_text, "pass" if passed else "MISS"]

    def baseline_row(self, runs: int, baseline: Path) -> list[str]:
        """Compares Tokay with another build of itself, and runs no peer."""
        self.tokay(baseline)  # This run only brings the input into the page cache.
        ours: list[Cost] = []
        theirs: list[Cost] = []
        turns: list[tuple[Word, list[Cost]]] = [(measure.TOKAY, ours), (baseline, theirs)]
        for _ in range(runs):
            for program, costs in turns:
                costs.append(self.tokay(program))
            turns.reverse()  # Neither program always runs first.
        our_median = median_cost(ours)
        their_median = median_cost(theirs)
        return [
            self.work,
            describe_runs(ours),
            describe_runs(theirs),
            f"{our_median.seconds / their_median.seconds:.2f} times as long",
            f"{our_median.megabytes / their_median.megabytes:.2f} times as much",
        ]

    def describe(self, cost: Cost) -> str:
        return f"{cost.seconds:.3g} s" + (f", {cost.megabytes:,.0f} MB" if self.memory_limit else "")

    def speed(self, time: float) -> str:
        if self.time_limit <= 1:
            return f"{1 / time:.2f} times as fast (target {1 / self.time_limit:.3g})"
        return f"{time:.2f} times as long (at most {self.time_limit:.3g})"


def median_cost(costs: list[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), median(cost.megabytes for cost in costs))


def describe_runs(costs: list[Cost]) -> str:
    """Gives the shortest and the longest time beside the median, so that a reader can tell a change from noise."""
    middle = median_cost(costs)
    return f"{middle.seconds:.3g} s ({min(costs).seconds:.3g} to {max(costs).seconds:.3g}), {middle.megabytes:,.0f} MB"


def megabytes(inputs: Inputs, full: int) -> str:
    return f"{inputs.scaled(full):,} MB"


def open_raw(inputs: Inputs) -> Contest:
    profile = inputs.copies(300)
    return Contest(
        f"Open {megabytes(inputs, 300)}, list top functions",
        partial(measure.tokay_open, profile),
        {"profiler-cli": partial(measure.profiler_cli, profile)},
        time_limit=1 / 20,
        memory_limit=1 / 10,
    )


def open_processed(inputs: Inputs) -> Contest:
    profile = inputs.long_processed(300)
    return Contest(
        f"Open {megabytes(inputs, 300)}, processed",
        partial(measure.tokay_open, profile),
        {"profiler-cli": partial(measure.profiler_cli, profile)},
        time_limit=1 / 12,
    )


def open_chrome(inputs: Inputs) -> Contest:
    trace = inputs.chrome_trace(300)
    return Contest(
        f"Open a Chrome trace of {megabytes(inputs, 300)}, list top functions",
        partial(measure.tokay_open, trace),
        {"profiler-cli": partial(measure.profiler_cli, trace)},
        time_limit=1 / 8,
    )


def unwind(inputs: Inputs) -> Contest:
    recording = inputs.perf_dwarf(500)
    unnamed = "samply import, which names nothing"
    return Contest(
        f"Unwind a perf.data of {megabytes(inputs, 500)}, list functions",
        partial(measure.tokay_unwind, recording),
        {"perf report": partial(measure.perf_report, recording), unnamed: partial(measure.samply_import, recording)},
        time_limit=1 / 3,
        memory_limit=1 / 3,
        unjudged=(unnamed,),
    )


def open_gzipped(inputs: Inputs) -> Contest:
    profile = inputs.gzipped(inputs.copies(300))
    return Contest(
        f"Open {megabytes(inputs, 300)}, gzipped",
        partial(measure.tokay_open, profile),
        {"gzip -dc": partial(measure.run, "gzip", "-dc", profile)},
        time_limit=1,
    )


def open_huge(inputs: Inputs) -> Contest:
    profile = inputs.copies(10_000)
    return Contest(
        f"Open {megabytes(inputs, 10_000)}",
        partial(measure.tokay_open, profile),
        {f"Tokay on {megabytes(inputs, 300)}": partial(measure.tokay_open, inputs.copies(300))},
        time_limit=35,
        memory_limit=0.4,
        file_megabytes=profile.stat().st_size / 1e6,
    )


def name_dwarf(size: str, inputs: Inputs) -> Contest:
    library = inputs.ceph(size)
    return Contest(
        f"Name {len(library.addresses):,} addresses in {library.name}",
        partial(measure.tokay_lookup, library),
        {
            "llvm-symbolizer": partial(measure.llvm_symbolizer, library),
            "samply": partial(measure.samply, library, "--symbol-dir", library.file.parent),
        },
        time_limit=1 / 3,
        memory_limit=1,
    )


def name_again(size: str, inputs: Inputs) -> Contest:
    library = inputs.ceph(size)
    return Contest(
        f"Name {len(library.addresses):,} addresses in {library.name} again, in a new process",
        partial(measure.tokay_lookup_again, library),
        {"Tokay's first time": partial(measure.tokay_lookup, library, measure.TOKAY)},
        time_limit=1 / 10,
    )


def name_pdb(inputs: Inputs) -> Contest:
    library = inputs.pdb()
    return Contest(
        f"Name {len(library.addresses):,} addresses in a PDB of {library.file.stat().st_size / 1e6:,.0f} MB",
        partial(measure.tokay_lookup, library),
        {
            "llvm-symbolizer": partial(measure.llvm_symbolizer, library),
            "samply": partial(measure.samply, library, "--symbol-dir", library.file.parent),
        },
        time_limit=1 / 2,
    )


def symbolicate_batch(inputs: Inputs) -> Contest:
    library, count = inputs.ceph("mid"), 50
    folder = inputs.batch(library, count)
    return Contest(
        f"Symbolicate {count} profiles of {library.name}",
        partial(measure.tokay_symbolicate, library, folder),
        {"Tokay on one of them": partial(measure.tokay_symbolicate, library, folder / "run0.json")},
        time_limit=2,
    )


def name_breakpad(inputs: Inputs) -> Contest:
    library = inputs.breakpad()
    return Contest(
        f"Name {len(library.addresses):,} addresses in {megabytes(inputs, 500)} of Breakpad symbols",
        partial(measure.tokay_lookup, library),
        {"samply": partial(measure.samply, library, "--breakpad-symbol-dir", library.file.parents[2])},
        time_limit=1 / 2,
    )


def find_library(inputs: Inputs) -> Contest:
    folder, library = inputs.haystack()
    return Contest(
        f"Find a renamed library among {inputs.scaled(20_000):,} files",
        partial(measure.tokay_find, library, folder),
        {"find and head": partial(measure.read_headers, folder)},
        time_limit=2,
    )


def export(inputs: Inputs) -> Contest:
    profile = inputs.copies(300)
    return Contest(
        f"Open and export {megabytes(inputs, 300)}",
        partial(measure.tokay_export, profile),
        {"Tokay opening it": partial(measure.tokay_open, profile)},
        time_limit=2,
    )


def apply_map(inputs: Inputs) -> Contest:
    source_map, profile, functions = inputs.source_map()
    return Contest(
        f"Name {functions:,} functions from {megabytes(inputs, 50)} of source map",
        partial(measure.tokay_map, profile, source_map, functions),
        {"profiler-cli": partial(measure.profiler_cli, profile, source_map)},
        time_limit=1 / 5,
        memory_limit=1 / 4,
    )


def findings(inputs: Inputs) -> Contest:
    profile = inputs.copies(300)

    def list_findings(tokay: Word) -> Cost:
        return measure.run(tokay, "findings", profile, "--no-symbols", "--json", expect='"forced-reflow"')

    return Contest(
        f"Open {megabytes(inputs, 300)} and list findings",
        list_findings,
        {"Tokay opening it": partial(measure.tokay_open, profile)},
        time_limit=4 / 3,
        command="findings",
    )


CONTESTS: dict[str, Callable[[Inputs], Contest]] = {
    "open": open_raw,
    "processed": open_processed,
    "gzip": open_gzipped,
    "huge": open_huge,
    "chrome": open_chrome,
    "unwind": unwind,
    "mid": partial(name_dwarf, "mid"),
    "large": partial(name_dwarf, "large"),
    "mid-again": partial(name_again, "mid"),
    "large-again": partial(name_again, "large"),
    "pdb": name_pdb,
    "batch": symbolicate_batch,
    "breakpad": name_breakpad,
    "folder": find_library,
    "export": export,
    "findings": findings,
    "map": apply_map,
}
