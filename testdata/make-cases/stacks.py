"""Makes stacks that follow the calls in the code."""

import collections
import dataclasses
import random
from collections.abc import Sequence

from images import Function, Image


@dataclasses.dataclass
class Loaded:
    """An image in a process."""

    image: Image
    start: int
    path: str
    status: str
    mappings: list  # [(start, end, offset)], one entry in "libs" each

    @property
    def id(self) -> str:
        return "" if self.status == "unverified" else self.image.id


# A stack is a root-first list of Frames, labels (str) and addresses in no library (int).
Frame = collections.namedtuple("Frame", "lib address")
Stack = Sequence[Frame | str | int]  # root first; a string is a label, a number lies in no library


def walk(chain: Sequence[Loaded], rng: random.Random) -> list[list[Frame]]:
    """Stacks through every function that the entry of chain[0] reaches. Each
    library's indirect call leads to the entry of the next one."""
    stacks = []

    def visit(prefix: list[Frame], depth: int, function: Function) -> None:
        lib = chain[depth]
        calls = [i for i in function.code if i.is_call]
        by_name = collections.defaultdict(list)
        for instruction in function.code:
            by_name[tuple(lib.image.lookup(instruction.address))].append(instruction.address)
        # Both ends of the function, each inlined part, and the return addresses,
        # which thereby occur as a leaf (taken as is) and as a caller (minus one).
        leaves = {
            function.start,
            function.code[-1].address,
            *(rng.choice(a) for a in by_name.values()),
            *(call.end for call in calls if call.end < function.end),
        }
        stacks.extend(prefix + [Frame(lib, leaf)] for leaf in sorted(leaves))
        for call in calls:
            callers = prefix + [Frame(lib, call.end)]
            if call.target in lib.image.functions:
                visit(callers, depth, lib.image.functions[call.target])
            elif call.target is None:
                for callee in lib.image.virtual_targets:
                    visit(callers, depth, callee)
                if depth + 1 < len(chain):
                    visit(callers, depth + 1, chain[depth + 1].image.entry)

    visit([], 0, chain[0].image.entry)
    assert {id(stack[-1].lib) for stack in stacks} == {id(lib) for lib in chain}
    return stacks


def expected_names(stack: Stack, back: int = 1) -> str:
    names = []
    for n, frame in enumerate(stack):
        if isinstance(frame, Frame):
            names += frame.lib.image.lookup(frame.address - (back if n < len(stack) - 1 else 0))
        else:
            names.append(frame if isinstance(frame, str) else "?")
    return ";".join(names)
