"""Runs Tokay beside its peers, and prints two tables in Markdown. Linux only; see `make bench`.

Inputs are made once, in .bench: about 16 GB, of which 700 MB are downloaded from Debian. The peers ask symbol servers
by default, so the measuring is done in a network namespace that has only loopback.

    TOKAY_BENCH_CEPH      another folder for the downloads
    TOKAY_BENCH_PROGRAM   another tokay to measure
"""

import argparse
import os
import socket
import subprocess
import sys
from pathlib import Path

import commands
import startup
import window
from inputs import ROOT, Inputs
from measure import Failure
from sharing import Sharing

ROWS = [*commands.CONTESTS, "sharing", "window", "startup"]


def go_offline() -> None:
    """Returns only in a network namespace whose one interface is loopback."""
    if [name for _, name in socket.if_nameindex()] == ["lo"]:
        return
    if os.environ.get("TOKAY_BENCH_RESTARTED"):
        sys.exit("bench: the new network namespace has more than loopback")
    os.environ["TOKAY_BENCH_RESTARTED"] = "1"
    unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
    os.execvp("unshare", [*unshare, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", sys.executable, *sys.argv])


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_headings(headings: list[str]) -> None:
    print()
    print_row(headings)
    print_row(["---"] * len(headings))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "rows", nargs="*", default=ROWS, metavar="ROW", help=f"any of {', '.join(ROWS)}; by default all"
    )
    parser.add_argument("--runs", type=int, default=3, help="runs to take the median of (default 3)")
    parser.add_argument("--scale", type=float, default=1, help="shrink the inputs; the targets are meant for 1")
    parser.add_argument(
        "--baseline",
        type=Path,
        metavar="TOKAY",
        help="compare with this other build instead of the peers; for the window row, it must lie in its own checkout",
    )
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    if options.runs < 1 or options.scale <= 0:
        parser.error("--runs and --scale must be above 0")
    if options.baseline:
        options.baseline = options.baseline.resolve()
        if not options.baseline.is_file():
            parser.error(f"no such program: {options.baseline}")
        if "window" in options.rows and not options.baseline.with_name("go.mod").exists():
            parser.error("the window row needs the baseline's source in the same folder")
    return options


def main() -> None:
    options = parse_arguments()
    inputs = Inputs(ROOT / ".bench", options.scale)
    contests = [prepare(inputs) for name, prepare in commands.CONTESTS.items() if name in options.rows]
    sharing = None
    if "sharing" in options.rows and not options.baseline:
        sharing = Sharing(f"Busiest goroutine in opening {commands.megabytes(inputs, 300)}", inputs.copies(300))
    window_profiles = (inputs.wide(), inputs.copies(1000)) if "window" in options.rows else None
    starting = None
    if "startup" in options.rows and not options.baseline:
        starting = (inputs.copies(10), startup.build_empty_window(inputs.folder / "emptywindow"))
    go_offline()

    baseline = options.baseline
    if baseline:
        contests = [contest for contest in contests if contest.runs_on(baseline)]
    if contests or sharing:
        print_headings(commands.BASELINE_HEADINGS if baseline else commands.HEADINGS)
    for contest in contests:
        print_row(contest.baseline_row(options.runs, baseline) if baseline else contest.row(options.runs))
    if sharing:
        print_row(sharing.row(options.runs))
    if window_profiles:
        print_headings(window.BASELINE_HEADINGS if baseline else window.HEADINGS)
        rows = window.baseline_rows(*window_profiles, baseline.parent) if baseline else window.rows(*window_profiles)
        for row in rows:
            print_row(row)
    if starting:
        print_headings(startup.HEADINGS)
        print_row(startup.row(*starting, options.runs))


try:
    main()
except (Failure, OSError, subprocess.CalledProcessError) as error:
    sys.exit(f"bench: {error}")
