#!/usr/bin/env python3
"""Check that the Firefox Profiler's own loader opens Tokay's exports, with Tokay's figures.

    check-peer-loader.py TOKAY [PROFILE...]

Each profile is exported in the processed format and, if it is a raw one that the peer can
read, in the gecko format too. profiler-cli, from PATH, must then give every function of
every thread the weights that `tokay functions` gives it in the original. Without a
PROFILE, one of the project's recordings is checked. Everything runs in a network
namespace that has only loopback.
"""

import collections
import contextlib
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

RECORDING = Path(__file__).resolve().parent.parent / "testdata/profiles/firefox-esr-153.json.gz"
ISOLATED = "TOKAY_PEER_CHECK_ISOLATED"
PLACEHOLDER = re.compile(r"(0x|fun_)[0-9a-f]+")
OLDEST_RAW_CHECKED = 14  # the peer refuses some of the files that older versions wrote
LOAD_SECONDS = 120

# The functions of one thread, as a command lists them.
Rows = list[dict[str, Any]]
# For each name, the self and total weight of each function that has it.
Weights = dict[str, list[tuple[float, float]]]


class CheckError(Exception):
    """A command failed, or the figures differ."""


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise CheckError(f"{command[0]} {command[1]}: {(done.stderr or done.stdout).strip()[-400:]}")
    return done.stdout


def ask_peer(*command: object) -> dict[str, Any]:
    answer: dict[str, Any] = json.loads(run("profiler-cli", *command, "--json", "--session", "check"))
    return answer


@contextlib.contextmanager
def loaded_in_peer(profile: Path) -> Iterator[dict[str, Any]]:
    """Yields the peer's summary of a profile while its daemon holds that."""
    try:
        try:
            run("profiler-cli", "load", profile, "--session", "check")
        except CheckError as error:
            # On a busy machine the command gives up on a daemon that is only slow to start.
            if "did not become ready" not in str(error):
                raise
        yield summary_once_loaded()
    finally:
        with contextlib.suppress(CheckError):
            run("profiler-cli", "stop", "check")


def summary_once_loaded() -> dict[str, Any]:
    deadline = time.monotonic() + LOAD_SECONDS
    while True:
        try:
            return ask_peer("profile", "info", "--all")
        except CheckError:
            if time.monotonic() > deadline:
                raise
            time.sleep(1)


def by_name(rows: Rows, own: str, total: str, *, addresses_differ: bool) -> Weights:
    weights: Weights = collections.defaultdict(list)
    for row in rows:
        name = row["name"].rpartition("!")[2]  # the peer takes "jar:a.xpi!b.js" for a library and a name
        weights["" if addresses_differ and PLACEHOLDER.fullmatch(name) else name].append((row[own], row[total]))
    return weights


def compare(ours: Weights, theirs: Weights) -> None:
    """The two may split one name into functions differently, so totals are held to their bounds."""
    for name in sorted(ours.keys() | theirs.keys()):
        our_self, our_totals = zip(*ours.get(name, [(0, 0)]), strict=True)
        their_self, their_totals = zip(*theirs.get(name, [(0, 0)]), strict=True)
        totals_fit = max(*our_totals, *their_totals) <= min(sum(our_totals), sum(their_totals)) + 0.01
        if not math.isclose(sum(our_self), sum(their_self), abs_tol=0.01) or not totals_fit:
            raise CheckError(f"{name!r} has (self, total) {theirs.get(name)}, want {ours.get(name)}")


def check_export(tokay: Path, profile: Path, kind: str, threads: list[Rows], scratch: Path) -> str:
    exported = scratch / "export.json"
    run(tokay, "symbolicate", profile, "--format", kind, "-o", exported)
    functions = markers = 0
    with loaded_in_peer(exported) as summary:
        if summary["threadCount"] != len(threads):
            raise CheckError(f"{summary['threadCount']} threads, want {len(threads)}")
        # A raw export keeps run-time addresses, which Tokay shows relative to their libraries.
        is_raw = kind == "gecko"
        for thread, ours in enumerate(threads):
            theirs = ask_peer("thread", "functions", "--thread", f"t-{thread}", "--include-idle", "--limit", 0)
            compare(
                by_name(ours, "self", "total", addresses_differ=is_raw),
                by_name(theirs["functions"], "selfSamples", "totalSamples", addresses_differ=is_raw),
            )
            functions += len(ours)
            markers += ask_peer("thread", "markers", "--thread", f"t-{thread}")["totalMarkerCount"]
    return f"{len(threads)} threads and {functions} functions agree; {markers} markers read"


def check_profile(tokay: Path, profile: Path) -> bool:
    info = json.loads(run(tokay, "info", profile, "--json"))
    is_raw = info["format"] == "gecko" and info["version"] >= OLDEST_RAW_CHECKED
    threads = [
        json.loads(run(tokay, "functions", profile, "--thread", thread["index"], "--limit", 0, "--json"))
        for thread in info["threads"]
    ]
    passed = True
    for kind in ("processed", "gecko") if is_raw else ("processed",):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["PROFILER_CLI_SESSION_DIR"] = scratch
            try:
                result = "ok   " + check_export(tokay, profile, kind, threads, Path(scratch))
            except CheckError as error:
                result, passed = f"FAIL {error}", False
        print(f"{profile.name} as {kind}: {result}", flush=True)
    return passed


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if not shutil.which("profiler-cli"):
        sys.exit("profiler-cli is not on PATH: it is npm's @firefox-devtools/profiler-cli, and needs Node 24")
    if ISOLATED not in os.environ:
        os.environ |= {ISOLATED: "1", "PROFILER_CLI_NO_SYMBOLICATE": "1"}
        flags = ["--net"] if os.geteuid() == 0 else ["--net", "--map-root-user"]
        os.execvp("unshare", ["unshare", *flags, sys.executable, *sys.argv])
    try:
        run("ip", "link", "set", "lo", "up")
        tokay = Path(shutil.which(sys.argv[1]) or sys.argv[1]).resolve()
        results = [check_profile(tokay, Path(profile)) for profile in sys.argv[2:] or [str(RECORDING)]]
    except CheckError as error:
        sys.exit(str(error))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
