"""A source map (ECMA-426) of any size, and a profile of its script. The same arguments always give the same bytes.

The app is many TypeScript files of like functions, minified onto one line. As in esbuild's maps, each token has a
segment, and the map holds the text of the sources.
"""

import re
from collections.abc import Iterator

from profiles import Json, compact

NAME_PREFIX = "sumPrices"
FUNCTIONS_IN_FILE = 40
SAMPLED_EVERY = 20
URL = "https://example.test/app.js"
DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

# In both texts, a name of the same length takes the place of the zeros.
ORIGINAL = """\
/** Adds up the prices of the items that are in stock, and stops once the sum has reached a limit. */
function sumPrices000000(items: Item[], limit: number): number {
  let sum = 0;
  for (const item of items) {
    // An item that is on order counts too, at the price that was agreed for it.
    if (item.inStock || item.ordered > 0) sum += item.price * item.count;
    if (sum > limit) break;
  }
  return sum;
}

"""
MINIFIED = (
    "function f000000(e,t){let n=0;for(const r of e){if(r.inStock||r.ordered>0)n+=r.price*r.count;if(n>t)break;}"
    "return n;}"
)
TOKEN = re.compile(r"\w+|\|\||\+=|\S")
# The comments and the types have no counterpart in the minified text.
DROPPED = re.compile(r"/\*.*\*/|//.*|: \w+(\[\])?")


def vlq(value: int) -> str:
    bits = -value * 2 + 1 if value < 0 else value * 2
    text = ""
    while bits >= 32:
        text += DIGITS[32 + bits % 32]
        bits //= 32
    return text + DIGITS[bits]


def token_positions() -> list[tuple[int, int, int]]:
    """The generated column, the original line and the original column of each token of one function."""
    code = DROPPED.sub(lambda dropped: " " * len(dropped[0]), ORIGINAL)
    originals = [(line, token.start()) for line, text in enumerate(code.split("\n")) for token in TOKEN.finditer(text)]
    return [(token.start(), *at) for token, at in zip(TOKEN.finditer(MINIFIED), originals, strict=True)]


def file_mappings(is_first: bool) -> bytes:
    """The segments of one file. Each number is a difference, so all files but the first have the same."""
    tokens = token_positions()
    lines = ORIGINAL.count("\n")
    last_column, last_line, last_original = tokens[-1]
    end_of_file = (last_column - len(MINIFIED), -1, last_line + lines * (FUNCTIONS_IN_FILE - 1), last_original)
    previous = (0, 0, 0, 0) if is_first else end_of_file
    segments = []
    for function in range(FUNCTIONS_IN_FILE):
        for index, (column, line, original) in enumerate(tokens):
            fields = (function * len(MINIFIED) + column, 0, function * lines + line, original)
            segment = "".join(vlq(now - before) for now, before in zip(fields, previous, strict=True))
            if index == 1:  # The token after the keyword has the function's name.
                segment += vlq(0 if is_first and function == 0 else 1)
            segments.append(segment)
            previous = fields
    return ",".join(segments).encode()


def names_in(file: int) -> list[str]:
    return [f"{NAME_PREFIX}{file * FUNCTIONS_IN_FILE + function:06}" for function in range(FUNCTIONS_IN_FILE)]


def file_text(file: int) -> bytes:
    return compact("".join(ORIGINAL.replace(NAME_PREFIX + "000000", name) for name in names_in(file)))


def files_for(size: int) -> int:
    """How many files make a map of about that many bytes."""
    return max(1, size // (len(file_text(0)) + len(file_mappings(is_first=False)) + len(compact(names_in(0)))))


def source_map(files: int) -> Iterator[bytes]:
    sources = [f"../src/module{file // 50}/prices{file}.ts" for file in range(files)]
    names = [name for file in range(files) for name in names_in(file)]
    yield compact({"version": 3, "file": "app.js", "sources": sources, "names": names})[:-1] + b',"sourcesContent":['
    for file in range(files):
        yield b"," * (file > 0) + file_text(file)
    yield b'],"mappings":"' + file_mappings(is_first=True)
    later_file = b"," + file_mappings(is_first=False)
    for _ in range(files - 1):
        yield later_file
    yield b'"}'


def sampled(files: int) -> range:
    """Some functions of every file, so that no source can be left unread."""
    return range(0, files * FUNCTIONS_IN_FILE, SAMPLED_EVERY)


def table(columns: str, rows: list[list[object]]) -> Json:
    return {"schema": {name: index for index, name in enumerate(columns.split())}, "data": rows}


def profile(files: int) -> Iterator[bytes]:
    """A raw Gecko profile with a sample at each of three places in every sampled function."""
    strings: list[str] = []
    frames: list[list[object]] = []
    for function in sampled(files):
        start = function * len(MINIFIED) + 1
        strings.append(f"f{function:06} ({URL}:1:{start + MINIFIED.index('(')})[0]")
        for code in ("for", "r.price", "return"):
            frames.append([len(strings) - 1, False, 0, None, 1, start + MINIFIED.index(code), 0, 0])
    each = range(len(frames))
    thread: Json = {"name": "GeckoMain", "processType": "tab", "pid": 1, "tid": 1, "stringTable": strings}
    thread |= {"registerTime": 0, "unregisterTime": None}
    thread["frameTable"] = table(
        "location relevantForJS innerWindowID implementation line column category subcategory", frames
    )
    thread["stackTable"] = table("prefix frame", [[None, frame] for frame in each])
    thread["samples"] = table("stack time eventDelay", [[stack, stack, 0] for stack in each])
    thread["markers"] = table("name startTime endTime phase category data", [])
    meta: Json = {"version": 34, "interval": 1, "startTime": 1.7e12, "shutdownTime": None, "markerSchema": []}
    meta |= {"product": "Firefox", "processType": 0, "stackwalk": 0}
    meta["categories"] = [{"name": "Other", "color": "grey", "subcategories": ["Other"]}]
    sources = table("id filename startLine startColumn sourceMapURL", [["app", URL, 1, 1, "app.js.map"]])
    rest: Json = {"libs": [], "pages": [], "pausedRanges": [], "processes": []}
    yield compact({"meta": meta, "sources": sources, "threads": [thread]} | rest)
