#!/usr/bin/python3
"""Clicks and types at random in the real window, over several formats and a comparison.

It fails on a panic (even a recovered one), a race, a call from the wrong thread or a hang, and if memory does not
return when the tabs close. A seed fixes the actions, but not how far the window's work has got when each arrives.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count, cycle
from pathlib import Path
from random import Random

import moves
import tabs
from driver import HEIGHT, PATIENCE, WIDTH, Driver, Failure
from sandbox import Program

ACTIONS_PER_VISIT = 30
# The megabytes that may stay after the tabs close. Fonts and Fyne's caches fill up with use.
HEAP_ALLOWANCE = 40


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the window, built with -race and without the release tags")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--display", help="the X display to start, such as :9; the default is the first free one")
    return parser.parse_args()


def start_display(wanted: str | None) -> tuple[subprocess.Popen[str], str]:
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    command.append("-r")  # A key that waits for a slow window must not repeat.
    if wanted:
        command.append(wanted)
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    assert server.stdout
    return server, ":" + server.stdout.readline().strip()


def take_screenshot(display: str, path: Path) -> None:
    command = ["import", "-silent", "-window", "root", "-quality", "10", str(path)]
    subprocess.run(command, env=os.environ | {"DISPLAY": display}, check=True)


def use_at_random(driver: Driver, seed: int, minutes: float, results: Path) -> Counter[str]:
    """Visits the tabs in turn, each at least once, and returns how many actions each got."""
    random = Random(seed)
    actions: Counter[str] = Counter()
    deadline = time.monotonic() + 60 * minutes
    with (results / "actions.log").open("w", buffering=1) as log:
        for visit, subject in zip(count(1), cycle(tabs.SUBJECTS)):
            tabs.show(driver, subject)
            for _ in range(ACTIONS_PER_VISIT):
                on_screen = driver.title()
                actions[on_screen] += 1
                print(visit, on_screen, moves.act(driver, random), file=log)
            take_screenshot(driver.display.get_display_name(), results / f"visit-{visit:03}.png")
            if random.random() < 0.2:
                tabs.close(driver)
            is_done = visit >= len(tabs.SUBJECTS) and time.monotonic() > deadline
            if is_done or driver.program.faults():
                break
    return actions


def quit_window(driver: Driver) -> None:
    """The program waits for its workers as it quits, so one that is stuck shows here."""
    with driver.holding(["ctrl", "q"]):
        pass
    driver.display.sync()
    try:
        status = driver.program.process.wait(PATIENCE)
    except subprocess.TimeoutExpired:
        raise Failure("hang: the program did not quit") from None
    if status != 0:
        raise Failure(f"the program quit with status {status}")


def check(driver: Driver, seed: int, minutes: float, results: Path) -> None:
    program = driver.program
    # Closing a tab collects the garbage, which gives the figure to compare with.
    tabs.show(driver, "stacks.folded")
    tabs.close_all(driver)
    before = program.memory()

    actions = use_at_random(driver, seed, minutes, results)
    print(f"{actions.total()} actions:", ", ".join(f"{number} in {tab}" for tab, number in actions.items()))
    print(f"The longest wait for the window was {driver.longest_wait:.1f} s.")

    tabs.close_all(driver)
    after = program.memory()
    for moment, memory in ("Before", before), ("At the peak", program.peak_memory()), ("After closing", after):
        print(f"{moment}: {memory.resident} MB resident, {memory.live_heap} MB of live heap")
    quit_window(driver)
    if after.live_heap > before.live_heap + HEAP_ALLOWANCE:
        raise Failure("memory did not return when the tabs closed")


def main() -> None:
    arguments = parse_arguments()
    results = Path(tempfile.mkdtemp(prefix="tokay-random-use-"))
    print(f"Seed {arguments.seed}. The logs and screenshots go in {results}.", flush=True)
    home = results / "home"
    home.mkdir()
    tabs.copy_inputs(home)

    problems = []
    server, display = start_display(arguments.display)
    try:
        program = Program(arguments.program.resolve(), home, display, results / "window.log")
        try:
            check(Driver(display, program), arguments.seed, arguments.minutes, results)
        except Failure as failure:
            problems.append(str(failure))
            take_screenshot(display, results / "failure.png")
        finally:
            faults = Counter(program.faults())
            program.stop()
    finally:
        server.terminate()

    problems += [f"window.log has {number} of {mark!r}" for mark, number in faults.items()]
    if problems:
        sys.exit("Failed: " + "; ".join(problems))
    print("There was no panic, race or hang, and memory returned.")


if __name__ == "__main__":
    main()
