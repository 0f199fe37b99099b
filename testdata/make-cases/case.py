"""One case: its files, its profile and its answer."""

import collections
import json
import random
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from builder import Builder
from images import Image
from profiles import CURRENT, LINUX, Platform, Process
from stacks import expected_names


class Case:
    def __init__(self, name: str, seed: int, folder: Path, scratch: Path) -> None:
        self.seed, self.folder = seed, folder
        self.rng = random.Random(f"{seed}/{name}")
        self.build = Builder(scratch, self.rng)
        self.args, self.extra, self.main = [], {}, None

    def process(self, platform: Platform = LINUX, version: int = CURRENT, parent: Process | None = None) -> Process:
        process = Process(self.rng, platform, version)
        if parent:
            parent.children.append(process)
        else:
            self.main = process
        return process

    def symbol_path(self, name: str) -> Path:
        path = self.folder / "symbols" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def ship(self, source: Path, name: str | None = None) -> Path:
        """Copy a file or folder into symbols/."""
        copy = shutil.copytree if source.is_dir() else shutil.copyfile
        return copy(source, self.symbol_path(name or source.name))

    def sample(
        self, *images: Image, status: str = "matched", platform: Platform = LINUX, version: int = CURRENT
    ) -> None:
        """The usual profile: one process, each image calling the next."""
        process = self.process(platform, version)
        process.sample(*(process.load(image, status) for image in images))

    def ship_and_sample(self, *images: Image, **options: Any) -> None:
        for image in images:
            self.ship(image.path)
        self.sample(*images, **options)

    def write(self, about: str) -> None:
        family = self.main.family()
        samples = [sample for process in family for sample in process.samples]
        folded = collections.Counter(map(expected_names, samples))
        if any(lib.image.names for process in family for lib in process.libs) and self.expects_off_by_one():
            assert folded != collections.Counter(expected_names(s, back=0) for s in samples), "no off-by-one trap"
        libraries = {lib.image.name: lib.status for process in family for lib in process.libs}
        expected = {
            "about": about,
            "args": self.args,
            "folded": dict(sorted(folded.items())),
            "libraries": dict(sorted(libraries.items())),
            **self.extra,
        }
        (self.folder / "profile.json").write_text(json.dumps(self.main.to_json(), separators=(",", ":")) + "\n")
        (self.folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")

    def expects_off_by_one(self) -> bool:
        """With exports only, the function that ends in a call has no name to lose."""
        return "exports-only" not in self.folder.name


CASES = {}


def case(function: Callable[[Case], None]) -> Callable[[Case], None]:
    """Registers a case. Its docstring becomes "about"."""
    CASES[function.__name__.replace("_", "-")] = function
    return function
