"""Reads linked binaries through the LLVM tools."""

import collections
import dataclasses
import json
import re
from pathlib import Path
from typing import Any, Self

from tools import PAGE, llvm, run


@dataclasses.dataclass
class Instruction:
    address: int
    end: int
    mnemonic: str
    operands: str

    @property
    def is_call(self) -> bool:
        return re.fullmatch(r"call[lq]?|blr|blx?(eq|ne)?", self.mnemonic) is not None

    @property
    def target(self) -> int | None:
        """The callee of a direct call; None for an indirect one."""
        direct = re.match(r"0x[0-9a-f]+\b", self.operands)
        return int(direct[0], 16) if direct else None


@dataclasses.dataclass
class Function:
    symbol: str
    start: int
    end: int
    code: list


Symbol = tuple[int, int, str]  # start, size, name


def disassemble(path: Path) -> list[Instruction]:
    rows = re.findall(r"^ *([0-9a-f]+): ([0-9a-f ]+?) *\t(\S+)[ \t]*(.*)$", llvm("objdump", "-d", path), re.M)
    return [
        Instruction(int(at, 16), int(at, 16) + len(raw.replace(" ", "")) // 2, mnemonic, operands)
        for at, raw, mnemonic, operands in rows
        if not mnemonic.startswith(".")
    ]


def code_symbols(path: Path, *flags: str) -> list[Symbol]:
    """[(start, size, name)] from llvm-nm. Mach-O sizes are 0."""
    rows = re.findall(r"^([0-9a-f]+) ([0-9a-f]+) [TtWw] (.+)$", llvm("nm", "-nS", "--defined-only", *flags, path), re.M)
    return [(int(start, 16), int(size, 16), name) for start, size, name in rows]


def symbolize(path: Path, addresses: list[int], *flags: str) -> dict[int, list[dict[str, Any]]]:
    """{address: llvm-symbolizer's frames, outermost first}."""
    output = llvm(
        "symbolizer",
        f"--obj={path}",
        "--inlines",
        "--output-style=JSON",
        "--no-debuginfod",
        *flags,
        stdin="".join(f"{a:#x}\n" for a in addresses),
    )
    return {a: json.loads(line)["Symbol"][::-1] for a, line in zip(addresses, output.splitlines(), strict=True)}


def breakpad_id(identifier: bytes) -> str:
    """An ELF identifier's first 16 bytes, printed as a little-endian GUID with age 0."""
    return (identifier[3::-1] + identifier[5:3:-1] + identifier[7:5:-1] + identifier[8:16]).hex().upper() + "0"


class Image:
    """One linked binary, and the name that each of its addresses should get.

    Subclasses set `base` and `size` (in link-time addresses), `id` and `code_id`.
    """

    arch = ""
    debug_name = None

    def __init__(self, path: Path, entry: str, symbols: list[Symbol]) -> None:
        self.path, self.name = path, path.name
        self.instructions = disassemble(path)
        self.functions = {}
        limits = [start for start, _, _ in symbols[1:]] + [self.instructions[-1].end]
        for (start, size, symbol), limit in zip(symbols, limits, strict=False):
            code = [i for i in self.instructions if start <= i.address < (start + size if size else limit)]
            while code and re.match("nop|int3", code[-1].mnemonic):
                code.pop()
            if code:
                self.functions[start] = Function(symbol, start, code[-1].end, code)
        (self.entry,) = [f for f in self.functions.values() if f.symbol in (entry, "_" + entry)]
        self.virtual_targets = []  # functions of this image that its indirect call reaches
        self.names = {}  # address -> [outer, inlined, ...]; absent means "?"

    def addresses(self) -> list[int]:
        """Every address that may be looked up, and the one after each call."""
        code = [i for f in self.functions.values() for i in f.code]
        return sorted({i.address for i in code} | {i.end - d for i in code if i.is_call for d in (0, 1)})

    def name_from_debug_info(self, path: Path | None = None, *flags: str) -> Self:
        found = symbolize(path or self.path, self.addresses(), *flags)
        self.names = {
            a: [f["FunctionName"] for f in frames]
            for a, frames in found.items()
            if frames and frames[0]["FunctionName"]
        }
        assert any(len(n) > 1 for n in self.names.values()), f"no inlined frames in {self.name}"
        return self

    def name_from_table(self, symbols: list[Symbol]) -> Self:
        self.names = {}
        for start, size, name in symbols:
            if start in self.functions:
                end = start + size if size else self.functions[start].end
                self.names.update({a: [name] for a in range(start, end)})
        return self

    def name_nothing(self) -> Self:
        return self.name_from_table([])

    def lookup(self, address: int) -> list[str]:
        return self.names.get(address, ["?"])


Segment = collections.namedtuple("Segment", "offset address file_size memory_size executable")


class Elf(Image):
    def __init__(self, path: Path, entry: str) -> None:
        super().__init__(path, entry, code_symbols(path))
        headers = llvm("readelf", "-lnW", path)
        self.segments = [
            Segment(*(int(n, 16) for n in row[:4]), "E" in row[4])
            for row in re.findall(r"LOAD +(\S+) (\S+) \S+ (\S+) (\S+) (...)", headers)
        ]
        self.base = self.segments[0].address
        self.size = self.segments[-1].address + self.segments[-1].memory_size - self.base
        note = re.search(r"Build ID: (\w+)", headers)
        self.code_id = note[1] if note else ""
        self.id = breakpad_id(bytes.fromhex(note[1]) if note else self.text_hash())

    def text_hash(self) -> bytes:
        """Breakpad's stand-in for a build ID: the first page of .text, XORed into 16 bytes."""
        dump = self.path.with_name("text.bin")
        llvm("objcopy", "-O", "binary", "--only-section=.text", self.path, dump)
        digest = bytearray(16)
        for n, byte in enumerate(dump.read_bytes()[:PAGE]):
            digest[n % 16] ^= byte
        return bytes(digest)

    def name_from_symtab(self) -> Self:
        return self.name_from_table(code_symbols(self.path, "--demangle"))

    def unwind_coverage(self) -> dict[str, int]:
        """Bytes of code that each kind of unwind table describes."""
        _, debug_frame, eh_frame = re.split(
            r"^\.(?:debug|eh)_frame contents:$", llvm("dwarfdump", "--debug-frame", self.path), flags=re.M
        )

        def covered(dump: str) -> int:
            return len(
                {
                    a
                    for low, high in re.findall(r" FDE .* pc=(\w+)\.\.\.(\w+)", dump)
                    for a in range(int(low, 16), int(high, 16))
                }
            )

        # An .ARM.exidx entry reaches to the next one; lld ends the table with a "cantunwind".
        index = re.findall(
            r"FunctionAddress: (\w+)\n(?:.*FunctionName.*\n)?(.*)", llvm("readobj", "--unwind", self.path)
        )
        assert not index or "CantUnwind" in index[-1][1]
        exidx = sum(
            int(following, 16) - int(start, 16)
            for (start, kind), (following, _) in zip(index, index[1:], strict=False)
            if "CantUnwind" not in kind
        )
        return {"eh_frame": covered(eh_frame), "debug_frame": covered(debug_frame), "exidx": exidx}


class MachO(Image):
    def __init__(self, path: Path, entry: str, arch: str) -> None:
        super().__init__(path, entry, [s for s in code_symbols(path) if "_mh_" not in s[2]])
        commands = llvm("objdump", "--macho", "--private-headers", path)
        text = re.search(r"segname __TEXT\s+vmaddr (\w+)\s+vmsize (\w+)", commands)
        self.base, self.size, self.arch = int(text[1], 16), int(text[2], 16), arch
        self.code_id = re.search(r"uuid (\S+)", commands)[1].replace("-", "")
        self.id = self.code_id + "0"

    def name_from_symtab(self) -> Self:
        found = symbolize(self.path, list(self.functions))
        return self.name_from_table([(a, 0, frames[0]["FunctionName"]) for a, frames in found.items()])

    def make_dsym(self) -> Path:
        bundle = self.path.with_name(self.name + ".dSYM")
        run("dsymutil-19", "--oso-prepend-path=.", self.name, "-o", bundle.name, cwd=self.path.parent)
        self.name_from_debug_info(bundle / "Contents/Resources/DWARF" / self.name)
        return bundle


class Pe(Image):
    def __init__(self, path: Path, entry: str) -> None:
        self.pdb = path.with_suffix(".pdb")
        self.debug_name = self.pdb.name
        headers = llvm("readobj", "--file-headers", "--sections", "--coff-debug-directory", path)

        def field(name: str) -> str:
            return re.search(rf"\b{name}: (.+)", headers)[1]

        self.base, self.size = int(field("ImageBase"), 16), int(field("SizeOfImage"))
        text = self.base + int(field("VirtualAddress"), 16)
        procedures = re.findall(
            r"S_[GL]PROC32 .*`(.+)`\n.*addr = 0001:(\d+), code size = (\d+)",
            llvm("pdbutil", "dump", "--symbols", self.pdb),
        )
        super().__init__(path, entry, sorted((text + int(at), int(size), name) for name, at, size in procedures))
        summary = llvm("pdbutil", "dump", "--summary", self.pdb)
        self.guid, self.age = re.search(r"GUID: (\S+)", summary)[1], int(re.search(r"Age: (\d+)", summary)[1])
        assert (field("PDBGUID"), int(field("PDBAge"))) == (self.guid, self.age)
        self.id = re.sub(r"[{}-]", "", self.guid) + f"{self.age:X}"
        self.code_id = f"{int(field('TimeDateStamp').split('(')[1][:-1], 16):08X}{self.size:x}"

    def name_from_exports(self) -> Self:
        """Export names, each bounded by its function's .pdata entry."""
        report = llvm("readobj", "--coff-exports", "--unwind", self.path)
        ends = {
            int(start, 16): int(end, 16)
            for start, end in re.findall(r"StartAddress: .*\((\w+)\)\s+EndAddress: .*\((\w+)\)", report)
        }
        symbols = []
        for name, rva in re.findall(r"Name: (\S+)\s+RVA: (\w+)", report):
            if name.startswith("?"):
                name = (
                    llvm(
                        "undname",
                        "--no-access-specifier",
                        "--no-calling-convention",
                        "--no-member-type",
                        "--no-return-type",
                        name,
                    )
                    .splitlines()[1]
                    .strip()
                )
            start = self.base + int(rva, 16)
            symbols.append((start, ends[start] - start, name))
        return self.name_from_table(symbols)
