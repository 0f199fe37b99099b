"""Raw Gecko profiles of any size, made in little memory. The same arguments always give the same bytes."""

import gzip
import itertools
import json
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ID_STEP = 100_000  # above every pid and tid in the recording
LOAD_ADDRESS = 0x7F0000000000
NAMES = 50_000
NOUNS = ["Frame", "Style", "Layer", "Text", "Image", "Cache", "Script", "Event"]
NOUNS += ["Buffer", "Node", "Glyph", "Path", "Socket", "Timer", "Scope", "Tile"]
VERBS = ["Build", "Paint", "Resolve", "Parse", "Flush", "Update"]
VERBS += ["Measure", "Dispatch", "Decode", "Trace", "Compile", "Lookup"]


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def copies(recording: Path, size: int) -> Iterator[bytes]:
    """Repeats a recording's processes under fresh pids and tids, until the JSON holds size bytes."""
    parent = json.loads(gzip.decompress(recording.read_bytes()))
    children, parent["processes"] = parent["processes"], []
    # Each process becomes [text, id, text, id, ..., text]; ids also occur in the stacks that markers carry.
    templates = [re.split(rb'(?<="[pt]id":)(\d+)', compact(process)) for process in (parent, *children)]
    del parent["processes"]
    head = compact(parent)[:-1] + b',"processes":['
    yield head
    written, number = len(head), 0
    while written < size:
        number += 1
        copy, which = divmod(number, len(templates))
        parts = list(templates[which])
        parts[1::2] = [b"%d" % (int(old) + copy * ID_STEP) for old in parts[1::2]]
        text = b"," * (number > 1) + b"".join(parts)
        written += len(text)
        yield text
    yield b"]}"


def long_processed(recording: Path, size: int) -> Iterator[bytes]:
    """Repeats a processed recording's samples, without its markers, until the JSON holds about size bytes.

    Each repetition has a copy of the stack table under a root frame of its own, so no two stacks are alike.
    """
    profile = json.loads(gzip.decompress(recording.read_bytes()))
    threads = profile.pop("threads")
    shared = profile.pop("shared")
    stacks = shared.pop("stackTable")
    rows = stacks["length"] + 1
    frames = compact(stacks["frame"])[1:-1]
    offsets = compact([0] + [offset or row + 1 for row, offset in enumerate(stacks["prefixOffset"])])[1:-1]
    # An index of the long table has about three more digits.
    samples_size = sum(len(compact(thread["samples"])) + 3 * thread["samples"]["length"] for thread in threads)
    count = max(1, size // (len(frames) + len(offsets) + samples_size))
    functions = shared["frameTable"]["func"]
    roots = list({function: frame for frame, function in enumerate(functions)}.values())
    del profile["meta"]["profilingEndTime"]

    yield compact(profile)[:-1] + b',"shared":' + compact(shared)[:-1]
    yield b',"stackTable":{"length":%d' % (count * rows)
    yield from column("frame", (b"%d,%s" % (roots[copy], frames) for copy in range(count)))
    yield from column("prefixOffset", itertools.repeat(offsets, count))
    yield b'}},"threads":['
    for number, thread in enumerate(threads):
        samples = thread.pop("samples")
        thread["markers"] = {key: 0 if key == "length" else [] for key in thread["markers"]}
        thread["processShutdownTime"] = None
        yield b"," * (number > 0) + compact(thread)[:-1]
        yield b',"samples":{"weightType":"samples","weight":null,"length":%d' % (count * samples["length"])
        moved = ([s if s is None else s + copy * rows + 1 for s in samples["stack"]] for copy in range(count))
        yield from column("stack", (compact(cells)[1:-1] for cells in moved))
        for name, cells in samples.items():
            if isinstance(cells, list) and name != "stack":
                yield from column(name, itertools.repeat(compact(cells)[1:-1], count))
        yield b"}}"
    yield b"]}"


def column(name: str, pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Yields one more member of an object: a list whose cells come in pieces."""
    yield b',"%s":[' % name.encode()
    for number, piece in enumerate(pieces):
        yield b"," * (number > 0) + piece
    yield b"]"


def wide(count: int) -> Iterator[bytes]:
    """One thread with exactly count call nodes, all sampled, in stacks about 40 deep."""
    return one_thread(
        [],
        [(location(function), is_script(function)) for function in range(NAMES)],
        ((caller, function) for caller, function, _ in grow_tree(count)),
        (row for row, (_, _, is_leaf) in enumerate(grow_tree(count)) if is_leaf),
    )


def sampling(name: str, breakpad_id: str, addresses: list[int]) -> Iterator[bytes]:
    """One sample at each address of a library. Its path names no file, so every tool has to search."""
    path = f"/nonexistent/{name}"
    lib: Json = {"name": name, "debugName": name, "path": path, "debugPath": path, "breakpadId": breakpad_id}
    lib |= {"start": LOAD_ADDRESS, "end": LOAD_ADDRESS + max(addresses) + 1, "offset": 0, "arch": "x86_64"}
    each = range(len(addresses))
    return one_thread([lib], [(hex(LOAD_ADDRESS + a), False) for a in addresses], ((None, i) for i in each), each)


def is_script(function: int) -> bool:
    return function % 4 == 3


def native_name(function: int) -> str:
    verb, noun, owner = VERBS[function % 12], NOUNS[function // 12 % 16], NOUNS[function // 192 % 16]
    return f"engine::{owner}{function // 192}::{verb}{noun}"


def location(function: int) -> str:
    if function == 0:
        return "(root)"
    owner = NOUNS[function // 192 % 16].lower()
    if is_script(function):
        name = f"{VERBS[function % 12].lower()}{NOUNS[function // 12 % 16]}{function}"
        return f"{name} (https://example.test/{owner}.js:{function}:1)"
    return f"{native_name(function)}() (in lib{owner}.so)"


def grow_tree(count: int) -> Iterator[tuple[int | None, int, bool]]:
    """Yields (caller's row, function, is a leaf) depth first, keeping only the current path in memory."""
    draw = random.Random(1).random
    path: list[tuple[int, set[int]]] = [(0, set())]  # a row, and the functions that it already calls
    depth = 40
    yield None, 0, count == 1
    for row in range(1, count):
        caller, taken = path[-1]
        function = 1 + int((NAMES - 1) * draw() ** 3)  # a few functions are common and most are rare
        while function in taken:
            function = function % (NAMES - 1) + 1
        taken.add(function)
        path.append((row, set()))
        is_leaf = len(path) >= depth or row == count - 1
        yield caller, function, is_leaf
        if is_leaf:
            path.pop()
            while len(path) > 1 and draw() < 0.8:
                path.pop()
            depth = 34 + int(13 * draw())


def table(name: str, columns: str, rows: Iterable[bytes]) -> Iterator[bytes]:
    """Yields one more member of an object: a Gecko table whose rows come as bytes."""
    schema = compact({column: at for at, column in enumerate(columns.split())})
    yield b',"%s":{"schema":%s,"data":[' % (name.encode(), schema)
    remaining, comma = iter(rows), b""
    while batch := list(itertools.islice(remaining, 10_000)):
        yield comma + b",".join(batch)
        comma = b","
    yield b"]}"


def one_thread(
    libs: list[Json], frames: list[tuple[str, bool]], nodes: Iterable[tuple[int | None, int]], sampled: Iterable[int]
) -> Iterator[bytes]:
    """Takes (location, is a script) for each frame, (caller's row, frame) for each node, and each sample's row."""
    categories = [("Other", "grey"), ("JavaScript", "yellow")]
    meta: Json = {"version": 34, "interval": 1, "startTime": 1_700_000_000_000, "shutdownTime": None}
    meta |= {"product": "Synthetic", "processType": 0, "stackwalk": 1, "presymbolicated": not libs, "markerSchema": []}
    meta |= {"categories": [{"name": name, "color": color, "subcategories": ["Other"]} for name, color in categories]}
    thread: Json = {"name": "GeckoMain", "processType": "default", "processName": "Parent Process"}
    thread |= {"registerTime": 0, "unregisterTime": None, "pid": 1, "tid": 1}

    yield compact({"libs": libs, "meta": meta, "pages": [], "pausedRanges": [], "processes": []})[:-1]
    yield from table("sources", "id filename startLine startColumn sourceMapURL", ())
    yield b',"threads":[' + compact(thread)[:-1]
    yield from table("samples", "stack time eventDelay", (b"[%d,%d,0]" % (s, time) for time, s in enumerate(sampled)))
    yield from table("markers", "name startTime endTime phase category data", ())
    stacks = (b"[null,%d]" % frame if caller is None else b"[%d,%d]" % (caller, frame) for caller, frame in nodes)
    yield from table("stackTable", "prefix frame", stacks)
    yield from table(
        "frameTable",
        "location relevantForJS innerWindowID implementation line column category subcategory",
        (b"[%d,false,0,null,null,null,%d,0]" % (row, script) for row, (_, script) in enumerate(frames)),
    )
    yield b',"stringTable":' + compact([text for text, _ in frames]) + b"}]}"
