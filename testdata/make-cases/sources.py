"""Fills in the templates in src/."""

import random
import re

from tools import SOURCES

VERBS = [
    "apply",
    "bind",
    "build",
    "cache",
    "clamp",
    "collect",
    "commit",
    "decode",
    "drain",
    "emit",
    "flush",
    "gather",
    "hash",
    "index",
    "join",
    "load",
    "merge",
    "pack",
    "parse",
    "place",
    "queue",
    "rank",
    "scan",
    "seal",
    "shape",
    "sort",
    "split",
    "sweep",
    "trace",
    "weigh",
]
NOUNS = [
    "arena",
    "atlas",
    "band",
    "batch",
    "border",
    "caret",
    "cell",
    "column",
    "cursor",
    "edge",
    "font",
    "glyph",
    "grid",
    "layer",
    "ledger",
    "margin",
    "mask",
    "node",
    "outline",
    "packet",
    "pane",
    "path",
    "pixel",
    "region",
    "rule",
    "shadow",
    "sheet",
    "span",
    "tile",
    "token",
]


class Names(dict):
    """Invents a name for each placeholder: @Foo@ in CamelCase, @foo@ in snake_case."""

    def __init__(self, rng: random.Random) -> None:
        self.unused = [(verb, noun) for verb in VERBS for noun in NOUNS]
        rng.shuffle(self.unused)

    def __missing__(self, key: str) -> str:
        words = self.unused.pop()
        self[key] = "".join(w.title() for w in words) if key[0].isupper() else "_".join(words)
        return self[key]


def expand(filename: str, names: Names, rng: random.Random) -> str:
    """Fill in one template from src/. `rng` decides the sizes and the order."""
    text = re.sub(r"@(\w+)@", lambda m: names[m[1]], (SOURCES / filename).read_text())
    statement = "stir!(c, {});" if filename.endswith(".rs") else "STIR(c, {}u);"
    text = re.sub(
        "@@", lambda _: " ".join(statement.format(rng.randrange(301, 30000, 2)) for _ in range(rng.randint(1, 3))), text
    )
    head, *parts = text.split("//----\n")
    rng.shuffle(parts)
    return head + "".join(parts)


def ballast_source(label: str, functions: int, names: Names, rng: random.Random) -> str:
    """Code that is never sampled. Around the rest, it makes a misplaced address
    land in some other function, as it would in a large library."""
    lines = ['#include "common.h"']
    for n in range(functions):
        body = " ".join(f"STIR(c, {rng.randrange(301, 30000, 2)}u);" for _ in range(rng.randint(40, 50)))
        lines.append(f"KEEP void {names[f'{label}{n}']}(struct Ctx *c) {{ {body} }}")
    return "\n".join(lines) + "\n"
