"""Runs Tokay and its peers, each in a fresh process with an empty home, and says what they cost."""

import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inputs import ROOT, Library
from libraries import Elf
from sourcemaps import NAME_PREFIX
from windows import Dll

TOKAY = os.environ.get("TOKAY_BENCH_PROGRAM", ROOT / "tokay")
Word = str | Path


class Failure(Exception):
    """A program did not do the work, so its cost would mean nothing."""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float


@contextlib.contextmanager
def fresh_environment() -> Iterator[dict[str, str]]:
    """No proxy, symbol server, settings or cache of the user's, nor of an earlier run."""
    with tempfile.TemporaryDirectory() as home:
        yield {"HOME": home, "PATH": os.environ["PATH"]}


class Child:
    def __init__(self, argv: list[Word], env: dict[str, str], **streams: Any) -> None:
        # Linux starts a child's peak memory at its parent's, so forget ours. What we hold now remains a floor.
        Path("/proc/self/clear_refs").write_text("5")
        self.started = time.monotonic()
        self.process = subprocess.Popen(argv, env=env, text=True, **streams)

    def wait(self) -> Cost:
        _, status, usage = os.wait4(self.process.pid, 0)
        self.process.returncode = os.waitstatus_to_exitcode(status)
        return Cost(time.monotonic() - self.started, usage.ru_maxrss * 1024 / 1e6)


def run(*argv: Word, stdin: str = "", expect: str = "", times: int = 1, cache: str = "") -> Cost:
    """The output has to match the pattern expect that many times. With no pattern it is thrown away."""
    with fresh_environment() as env, tempfile.TemporaryFile("w+") as question, tempfile.TemporaryFile("w+") as answer:
        if cache:
            env["XDG_CACHE_HOME"] = cache
        question.write(stdin)
        question.seek(0)
        child = Child(list(argv), env, stdin=question, stdout=answer if expect else subprocess.DEVNULL)
        cost = child.wait()
        if child.process.returncode:
            raise Failure(f"{argv[0]} exited with {child.process.returncode}")
        answer.seek(0)
        if expect:
            require(argv[0], sum(bool(re.search(expect, line)) for line in answer), times)
    return cost


def require(program: Word, answers: int, needed: int) -> None:
    if answers < needed:
        raise Failure(f"{program} gave {answers} answers, and {needed} were needed")


def most_of(library: Library) -> int:
    """A few addresses of real files have no line."""
    return len(library.addresses) * 9 // 10


def tokay_open(profile: Path, tokay: Word = TOKAY) -> Cost:
    return run(tokay, "functions", profile, "--no-symbols", "--limit", "30", "--json", expect='"self"')


def tokay_export(profile: Path, tokay: Word) -> Cost:
    with tempfile.TemporaryDirectory(dir=profile.parent) as folder:
        return run(tokay, "symbolicate", profile, "--no-symbols", "-o", Path(folder, "out.json"))


def tokay_lookup(library: Library, tokay: Word, cache: str = "") -> Cost:
    asked = "".join(f"{address:#x}\n" for address in library.addresses)
    argv: list[Word] = [tokay, "lookup", library.file, "--json"]
    return run(*argv, stdin=asked, expect='"line": ?[1-9]', times=most_of(library), cache=cache)


def tokay_lookup_again(library: Library, tokay: Word) -> Cost:
    """The second of two processes that share a cache."""
    with tempfile.TemporaryDirectory() as cache:
        tokay_lookup(library, tokay, cache)
        return tokay_lookup(library, tokay, cache)


def tokay_symbolicate(library: Library, inputs: Path, tokay: Word = TOKAY) -> Cost:
    """Exports a profile or a folder of them. The output is new, since replacing a file waits for the disk."""
    with tempfile.TemporaryDirectory(dir=library.profile.parent) as folder:
        return run(tokay, "symbolicate", inputs, "--symbols", library.file.parent, "--strict", "-o", f"{folder}/")


def tokay_find(library: Library, folder: Path, tokay: Word) -> Cost:
    return run(tokay, "libs", library.profile, "--symbols", folder, "--json", expect='"status": ?"matched"')


def tokay_map(profile: Path, source_map: Path, functions: int, tokay: Word) -> Cost:
    argv: list[Word] = [tokay, "functions", profile, "--symbols", source_map, "--csv"]
    return run(*argv, expect=NAME_PREFIX, times=functions)


def tokay_unwind(recording: Path, tokay: Word) -> Cost:
    """Only unwinding brings the compiler's main function into the list."""
    return run(tokay, "functions", recording, "--no-inlines", "--csv", expect="toplev::main")


def perf_report(recording: Path) -> Cost:
    return run("perf", "report", "--stdio", "--no-inline", "--input", recording, expect="toplev::main")


def samply_import(recording: Path) -> Cost:
    with tempfile.TemporaryDirectory(dir=recording.parent) as folder:
        return run("samply", "import", recording, "--save-only", "--output", Path(folder, "out.json"))


def read_headers(folder: Path) -> Cost:
    return run("sh", "-c", 'find "$0" -type f -print0 | xargs -0 head -c 4096', folder)


def llvm_symbolizer(library: Library) -> Cost:
    binary = library.file.with_suffix(".dll") if library.file.suffix == ".pdb" else library.file
    base = Dll(binary).base if binary.suffix == ".dll" else Elf(binary).base
    asked = "".join(f"{base + address:#x}\n" for address in library.addresses)
    argv = ["llvm-symbolizer-19", f"--obj={binary}", "--inlines", "--demangle", "--no-debuginfod"]
    return run(*argv, stdin=asked, expect=r":[1-9]\d*:\d+$", times=most_of(library))


def samply(library: Library, *search: Word) -> Cost:
    """From the start of samply's server to the end of its answer to one request."""
    job = {"memoryMap": [[library.name, library.breakpad_id]], "stacks": [[[0, a] for a in library.addresses]]}
    request = json.dumps({"jobs": [job]}).encode()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with fresh_environment() as env:
        argv: list[Word] = ["samply", "load", library.profile, "--no-open", *search]
        child = Child(argv, env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        try:
            announcements = (re.search(r"symbolServer=([^&\s]+)", line) for line in child.process.stdout or ())
            server = next(filter(None, announcements), None)
            if not server:
                raise Failure("samply started no server")
            answer = direct.open(urllib.parse.unquote(server[1]) + "/symbolicate/v5", request, timeout=300).read()
        finally:
            os.kill(child.process.pid, signal.SIGKILL)  # Popen.kill could reap it, and its cost with it
            cost = child.wait()
    require("samply", sum("line" in frame for frame in json.loads(answer)["results"][0]["stacks"][0]), most_of(library))
    return cost


def profiler_cli(profile: Path, source_map: Path | None = None) -> Cost:
    """Lists the top functions, after applying a map if one is given. The memory is that of the daemon at work."""
    with fresh_environment() as env:
        env |= {"PROFILER_CLI_NO_SYMBOLICATE": "1", "PROFILER_CLI_LOAD_TIMEOUT_MS": "300000"}
        env["PROFILER_CLI_SESSION_DIR"] = env["HOME"]

        def ask(*words: Word, expect: str = "") -> bool:
            done = subprocess.run(["profiler-cli", *words], env=env, capture_output=True, check=False)
            return done.returncode == 0 and expect.encode() in done.stdout

        def ask_until_answered(*words: Word, expect: str = "") -> None:
            while not ask(*words, expect=expect):
                if time.monotonic() - started > 300:
                    raise Failure("profiler-cli did not load the profile or apply its source map")
                time.sleep(0.5)

        started = time.monotonic()
        try:
            # The command gives up on a daemon that is slow to start, which then loads the profile all the same.
            ask("load", profile, "--session", "bench")
            listing: list[Word] = ["thread", "functions", "--include-idle", "--session", "bench"]
            if source_map:
                ask_until_answered("sourcemap", "sources", "--session", "bench")
                # This command gives up after 30 s too, while the daemon goes on. Asking again would double the work.
                ask("sourcemap", "apply", source_map, "--session", "bench")
            ask_until_answered(*listing, expect=NAME_PREFIX if source_map else "")
            seconds = time.monotonic() - started
            daemon = json.loads(Path(env["HOME"], "bench.json").read_text())["pid"]
            kilobytes = Path(f"/proc/{daemon}/status").read_text().split("VmHWM:")[1].split()[0]
        finally:
            ask("stop", "bench")
    return Cost(seconds, int(kilobytes) * 1024 / 1e6)
