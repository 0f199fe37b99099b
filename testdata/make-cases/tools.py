"""Runs the compilers and the LLVM tools."""

import os
import subprocess
from pathlib import Path
from typing import Any

SOURCES = Path(__file__).resolve().parent / "src"
PAGE = 0x1000

# Where the binaries claim to have been built.
UNIX_BUILD_DIR = "/builds/gecko/obj"
MAC_BUILD_DIR = "/Users/builder/gecko/obj"
WINDOWS_BUILD_DIR = r"C:\builds\gecko\obj"


def run(*command: object, cwd: Path | None = None, stdin: str | None = None) -> str:
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        input=stdin,
        text=True,
        capture_output=True,
        env={**os.environ, "ZERO_AR_DATE": "1", "LC_ALL": "C"},
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def llvm(tool: str, *args: object, **options: Any) -> str:
    return run(f"llvm-{tool}-19", *args, **options)


def page_up(n: int) -> int:
    return -(-n // PAGE) * PAGE
