#!/usr/bin/env python3
"""Links two small libraries, and joins them into a dyld shared cache of each layout.

The layouts follow Apple's mach-o/dyld_cache_format.h:

    single    one file with its local symbols at the end, as up to macOS 11
    numbered  subcaches called .1, .2 and so on, and a .symbols file, as in macOS 12
    named     subcaches whose suffixes the main file lists, as since macOS 13

Each folder's expected.txt has a line for each function, from what LLVM's tools say of the libraries
before they are joined: the library's path and UUID, the function's start, its name and its first bytes.
"""

import hashlib
import re
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
PATHS = {"one": "/usr/lib/libone.dylib", "two": "/System/Library/Frameworks/Two.framework/Versions/A/Two"}
PAGE = 0x1000
BASE = 0x1_8000_0000
LINKEDIT = BASE + 0x100_0000
SYMBOL = struct.Struct("<IBBHQ")
SEGMENT, SYMTAB, DYSYMTAB, UUID, DYLD_INFO, FUNCTION_STARTS, DATA_IN_CODE = 0x19, 2, 0xB, 0x1B, 0x80000022, 0x26, 0x29


@dataclass
class Layout:
    """One generation of the format."""

    name: str
    arch: str
    header_size: int
    suffixes: tuple[str, ...]  # of the subcache with the second library, and of the one with the linker's tables


@dataclass
class Library:
    """A library that has been moved to its address in a cache."""

    path: str
    address: int
    uuid: bytes
    text: bytearray
    local_symbols: list[tuple[bytes, int]]


def run(*command: str) -> str:
    return subprocess.run(command, cwd=HERE, text=True, check=True, stdout=subprocess.PIPE).stdout


def link(name: str, arch: str, folder: Path) -> Path:
    output = folder / name
    run("clang-19", f"--target={arch}-apple-macos11", "-O1", f"-DNAME(x)={name}_##x", f"-DSEED={ord(name[0])}",
        "-fno-asynchronous-unwind-tables", "-fno-unwind-tables", "-c", "library.c", "-o", f"{output}.o")  # fmt: skip
    run("ld64.lld-19", "-dylib", "-arch", arch, "-platform_version", "macos", "11.0", "11.0", "-no_adhoc_codesign",
        "-headerpad", "0x20" if name == "one" else "0x80", "-install_name", PATHS[name], f"{output}.o",
        "-o", str(output))  # fmt: skip
    return output


def describe(path: str, binary: Path) -> str:
    uuid = run("llvm-dwarfdump-19", "--uuid", str(binary)).split()[1].replace("-", "")
    data = binary.read_bytes()
    functions = re.findall(r"(\w+) [tT] _(\w+)", run("llvm-nm-19", "-n", str(binary)))
    return "".join(f"{path} {uuid} {int(at, 16):x} {name} {data[int(at, 16) :][:8].hex()}\n" for at, name in functions)


def commands(text: bytearray) -> list[tuple[int, int]]:
    """Returns the kind and the offset of each load command."""
    found = []
    at = 32
    for _ in range(struct.unpack_from("<I", text, 16)[0]):
        kind, size = struct.unpack_from("<II", text, at)
        found.append((kind, at))
        at += size
    return found


def padded(data: bytes | bytearray, unit: int) -> bytes:
    return bytes(data) + bytes(-len(data) % unit)


def symbol_table(symbols: list[tuple[bytes, int, int]]) -> tuple[bytes, bytes]:
    """Returns the entries and the names for some names, types and addresses."""
    entries = b""
    names = b"\0"
    for name, kind, address in symbols:
        entries += SYMBOL.pack(len(names), kind, 1, 0, address)
        names += name + b"\0"
    return entries, names


def move(path: str, data: bytes, address: int, offset: int, tables: bytearray, tables_offset: int) -> Library:
    """Moves a library to an address and a file offset, and appends its linker's tables to the shared ones."""
    text = bytearray(data[:PAGE])
    library = Library(path, address, b"", text, [])

    def append(field: int, table: bytes, count: int) -> None:
        struct.pack_into("<II", text, field, tables_offset + len(tables), count)
        tables.extend(padded(table, 8))

    def carry(field: int) -> None:
        start, size = struct.unpack_from("<II", text, field)
        append(field, data[start : start + size], size)

    for kind, at in commands(text):
        if kind == SEGMENT and text[at + 8 :].startswith(b"__LINKEDIT"):
            struct.pack_into("<QQQQ", text, at + 24, LINKEDIT, PAGE, tables_offset, PAGE)
        elif kind == SEGMENT:
            struct.pack_into("<QQQQ", text, at + 24, address, PAGE, offset, PAGE)
            for index in range(struct.unpack_from("<I", text, at + 64)[0]):
                field = at + 72 + 80 * index + 32
                start, size, _ = struct.unpack_from("<QQI", text, field)
                struct.pack_into("<QQI", text, field, address + start, size, offset + start)
        elif kind == UUID:
            library.uuid = bytes(text[at + 8 : at + 24])
        elif kind == DYLD_INFO:
            carry(at + 40)
        elif kind in (FUNCTION_STARTS, DATA_IN_CODE):
            carry(at + 8)
        elif kind == DYSYMTAB:
            struct.pack_into("<6I", text, at + 8, 0, 1, 1, 2, 3, 0)
        elif kind == SYMTAB:
            kept = split_symbols(data, at, library)
            entries, names = symbol_table(kept)
            append(at + 8, entries, len(kept))
            append(at + 16, names, len(names))
    return library


def split_symbols(data: bytes, command: int, library: Library) -> list[tuple[bytes, int, int]]:
    """Moves the local symbols out, as Apple's builder does, and returns those that the library keeps."""
    start, count, names, _ = struct.unpack_from("<IIII", data, command + 8)
    kept = []
    for name_at, kind, _, _, value in SYMBOL.iter_unpack(data[start : start + count * SYMBOL.size]):
        name = data[names + name_at :].split(b"\0")[0]
        if name.endswith(b"_local"):
            library.local_symbols.append((name, library.address + value))
            kept.append((b"<redacted>", kind, library.address + value))
        elif name.endswith((b"_first", b"_last")):
            kept.append((name, kind, library.address + value))
    return kept


def local_symbols(libraries: list[Library], row_format: str) -> bytes:
    rows = b""
    symbols: list[tuple[bytes, int, int]] = []
    for library in libraries:
        rows += struct.pack(row_format, library.address - BASE, len(symbols), len(library.local_symbols))
        symbols += [(name, 0x0E, address) for name, address in library.local_symbols]
    entries, names = symbol_table(symbols)
    entries_at = 24 + len(rows)
    header = struct.pack("<6I", entries_at, len(symbols), entries_at + len(entries), len(names), 24, len(libraries))
    return header + rows + entries + names


def uuid_of(layout: Layout, suffix: str) -> bytes:
    return hashlib.sha256((layout.name + suffix).encode()).digest()[:16]


def header_page(layout: Layout, suffix: str, mappings: list[tuple[int, int, int]]) -> bytearray:
    page = bytearray(PAGE)
    magic = b"dyld_v1" + layout.arch.encode().rjust(8)
    struct.pack_into("<16sII", page, 0, magic, layout.header_size, len(mappings))
    page[88:104] = uuid_of(layout, suffix)
    struct.pack_into("<Q", page, 224, mappings[0][0])
    for index, mapping in enumerate(mappings):
        struct.pack_into("<QQQII", page, layout.header_size + 32 * index, *mapping, 5, 5)
    return page


def list_libraries(page: bytearray, layout: Layout, libraries: list[Library]) -> None:
    images_at, texts_at, paths_at = 0x400, 0x500, 0x600
    struct.pack_into("<II", page, 448 if layout.suffixes else 24, images_at, len(libraries))
    struct.pack_into("<QQ", page, 136, texts_at, len(libraries))
    for index, library in enumerate(libraries):
        path_at = paths_at + 0x80 * index
        struct.pack_into("128s", page, path_at, library.path.encode())
        struct.pack_into("<QQQI", page, images_at + 32 * index, library.address, 0, 0, path_at)
        struct.pack_into("<16sQII", page, texts_at + 32 * index, library.uuid, library.address, PAGE, path_at)


def single_cache(layout: Layout, binaries: list[bytes]) -> dict[str, bytes]:
    tables = bytearray()
    libraries = [
        move(path, data, BASE + offset, offset, tables, 3 * PAGE)
        for path, data, offset in zip(PATHS.values(), binaries, (PAGE, 2 * PAGE), strict=True)
    ]
    main = header_page(layout, "", [(BASE, 3 * PAGE, 0), (LINKEDIT, PAGE, 3 * PAGE)])
    list_libraries(main, layout, libraries)
    chunk = local_symbols(libraries, "<III")
    struct.pack_into("<QQ", main, 72, 4 * PAGE, len(chunk))
    return {"": bytes(main + libraries[0].text + libraries[1].text) + padded(tables, PAGE) + chunk}


def split_cache(layout: Layout, binaries: list[bytes]) -> dict[str, bytes]:
    starts = (BASE, BASE + 0x80_0000, LINKEDIT - PAGE)
    tables = bytearray()
    libraries = [
        move(path, data, start + PAGE, PAGE, tables, PAGE)
        for path, data, start in zip(PATHS.values(), binaries, starts, strict=False)
    ]
    suffixes = ("", *layout.suffixes)
    pages = [
        header_page(layout, suffix, [(start, 2 * PAGE, 0)]) for suffix, start in zip(suffixes, starts, strict=True)
    ]
    main = pages[0]
    list_libraries(main, layout, libraries)
    list_libraries(pages[1], layout, libraries)  # Apple repeats the list in the subcaches for x86-64.
    rows = b""
    for suffix, start in zip(layout.suffixes, starts[1:], strict=True):
        rows += struct.pack("<16sQ", uuid_of(layout, suffix), start - BASE)
        if layout.name == "named":
            rows += struct.pack("32s", suffix.encode())
    main[0x800 : 0x800 + len(rows)] = rows
    struct.pack_into("<Q", main, 232, LINKEDIT + PAGE - BASE)
    struct.pack_into("<II16s", main, 392, 0x800, len(layout.suffixes), uuid_of(layout, ".symbols"))

    bodies = (bytes(libraries[0].text), bytes(libraries[1].text), padded(tables, PAGE))
    files = {suffix: bytes(page + body) for suffix, page, body in zip(suffixes, pages, bodies, strict=True)}
    symbols = header_page(layout, ".symbols", [(0, PAGE, 0)])
    chunk = local_symbols(libraries, "<QII")
    struct.pack_into("<QQ", symbols, 72, PAGE, len(chunk))
    files[".symbols"] = bytes(symbols) + chunk
    return files


def make(layout: Layout) -> None:
    folder = HERE / layout.name
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        linked = {path: link(name, layout.arch, Path(scratch)) for name, path in PATHS.items()}
        (folder / "expected.txt").write_text("".join(describe(path, binary) for path, binary in linked.items()))
        binaries = [binary.read_bytes() for binary in linked.values()]
    join = split_cache if layout.suffixes else single_cache
    for suffix, data in join(layout, binaries).items():
        (folder / f"dyld_shared_cache_{layout.arch}{suffix}").write_bytes(data)


make(Layout("single", "x86_64", 0x140, ()))
make(Layout("numbered", "x86_64", 0x1C8, (".1", ".2")))
make(Layout("named", "arm64", 0x228, (".01", ".02.dyldlinkedit")))
