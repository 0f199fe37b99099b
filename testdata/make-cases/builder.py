"""Compiles and links binaries."""

import random
import struct
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from images import Elf, Image, Instruction, MachO, Pe, symbolize
from sources import Names, ballast_source, expand
from tools import MAC_BUILD_DIR, UNIX_BUILD_DIR, WINDOWS_BUILD_DIR, llvm, run

LIBRARY = ("front.cpp", "back.cpp", "util.c")
EXECUTABLE = ("start.c", "util.c")
COMMON_FLAGS = ["-Os", "-ffreestanding", "-fno-stack-protector", "-fno-optimize-sibling-calls"]
X64, X86, ARM64 = "x86_64-linux-gnu", "i686-linux-gnu", "aarch64-linux-android"
THUMB, FREEBSD = "thumbv7a-linux-androideabi", "x86_64-unknown-freebsd13"


class Builder:
    """Compiles and links in a scratch folder. Two builds that share `names`
    are two versions of one program: the same functions at other addresses."""

    def __init__(self, scratch: Path, rng: random.Random) -> None:
        self.scratch, self.rng = scratch, rng

    def new_names(self) -> Names:
        return Names(self.rng)

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def compile(
        self,
        folder: Path,
        sources: Sequence[str],
        names: Names,
        compiler: list[str],
        flags: Sequence[str],
        ballast: int = 0,
        extra_flags: dict[str, list[str]] | None = None,
    ) -> list[str]:
        """Returns the object files' names in link order."""
        for header in ("common.h", "engine.h"):
            (folder / header).write_text(expand(header, names, self.rng))
        for source in sources:
            (folder / source).write_text(expand(source, names, self.rng))
        sources = self.rng.sample(sources, len(sources))
        if ballast:
            for label in ("before", "after"):
                (folder / f"{label}.c").write_text(ballast_source(label, ballast, names, self.rng))
            sources = ["before.c", *sources, "after.c"]
        for source in sources:
            language = ["-fno-exceptions", "-fno-rtti"] if source.endswith(".cpp") else []
            run(
                *compiler,
                *COMMON_FLAGS,
                *flags,
                *language,
                *(extra_flags or {}).get(source, []),
                "-c",
                source,
                "-o",
                Path(source).stem + ".o",
                cwd=folder,
            )
        return [Path(source).stem + ".o" for source in sources]

    def elf(
        self,
        name: str,
        target: str = X64,
        gcc: bool = False,
        sources: Sequence[str] | None = None,
        executable: bool = False,
        names: Names | None = None,
        flags: Sequence[str] = (),
        link: Sequence[str | Path] = (),
        build_id: str = "sha1",
        **compile_options: Any,
    ) -> Elf:
        folder, names = self.folder(), self.new_names() if names is None else names
        compiler = ["gcc", "-fno-toplevel-reorder", "-frandom-seed=1"] if gcc else ["clang-19", f"--target={target}"]
        flags = [
            "-g",
            "-fvisibility=hidden",
            "-fno-pic" if executable else "-fPIC",
            "-fasynchronous-unwind-tables",
            f"-ffile-prefix-map={folder}={UNIX_BUILD_DIR}",
            *flags,
        ]
        if target == THUMB:  # despite the target's name, clang writes ARM code unless told
            flags.append("-mthumb")
        objects = self.compile(
            folder, sources or (EXECUTABLE if executable else LIBRARY), names, compiler, flags, **compile_options
        )
        kind = ["-static"] if executable else ["-shared", "-Bsymbolic", "-soname", name]
        if target == THUMB:  # named by .ARM.exidx, never called here
            kind += ["--defsym=__aeabi_unwind_cpp_pr0=0", "--defsym=__aeabi_unwind_cpp_pr1=0"]
        run(
            "ld.bfd" if gcc else "ld.lld-19",
            *kind,
            f"--build-id={build_id}",
            "--eh-frame-hdr",
            "-z",
            "max-page-size=4096",
            *link,
            *objects,
            "-o",
            name,
            cwd=folder,
        )
        image = Elf(folder / name, "_start" if executable else names["entry"])
        assert target != THUMB or any(i.end - i.address == 2 for i in image.entry.code), "not Thumb code"
        return image

    def rust(self, name: str, flags: Sequence[str]) -> Elf:
        folder, names = self.folder(), self.new_names()
        (folder / "lib.rs").write_text(expand("lib.rs", names, self.rng))
        # With full RELRO, rustc calls the trait method through the GOT, which walk() cannot follow.
        run(
            "rustc",
            "--edition=2021",
            "--crate-type=lib",
            "--crate-name",
            names["crate"],
            "--emit=obj",
            "-g",
            "-Copt-level=s",
            "-Cpanic=abort",
            "-Ccodegen-units=1",
            f"--remap-path-prefix={folder}={UNIX_BUILD_DIR}",
            "-Crelro-level=off",
            *flags,
            "lib.rs",
            "-o",
            "lib.o",
            cwd=folder,
        )
        run("ld.lld-19", "-shared", "-Bsymbolic", "--build-id=sha1", "--eh-frame-hdr", "lib.o", "-o", name, cwd=folder)
        return Elf(folder / name, names["entry"])

    def macho(
        self,
        name: str,
        arch: str,
        debug: bool = True,
        executable: bool = False,
        archive: bool = False,
        names: Names | None = None,
    ) -> MachO:
        folder, names = self.folder(), self.new_names() if names is None else names
        # With -oso_prefix, the debug map records this folder as MAC_BUILD_DIR.
        objdir = folder / MAC_BUILD_DIR.lstrip("/")
        objdir.mkdir(parents=True)
        flags = ["-fvisibility=hidden", f"-ffile-prefix-map={objdir}={MAC_BUILD_DIR}", *(["-g"] if debug else [])]
        objects = self.compile(
            objdir, EXECUTABLE if executable else LIBRARY, names, ["clang-19", f"--target={arch}-apple-macos11"], flags
        )
        if archive:
            llvm("ar", "rcsD", "--format=darwin", "libengine.a", *(o for o in objects if o != "front.o"), cwd=objdir)
            objects = ["front.o", "libengine.a"]
        run(
            "ld64.lld-19",
            "-arch",
            arch,
            "-platform_version",
            "macos",
            "11.0",
            "11.0",
            "--threads=1",
            *([] if executable else ["-dylib", "-install_name", f"@rpath/{name}"]),
            "-oso_prefix",
            folder,
            *(objdir / o for o in objects),
            "-o",
            name,
            cwd=folder,
        )
        if arch == "x86_64h":  # lld always writes the generic CPU subtype
            patch(folder / name, 8, struct.pack("<I", 8))
        return MachO(folder / name, "main" if executable else names["entry"], arch)

    def fat(self, name: str) -> tuple[Path, MachO]:
        """Returns a fat file and its x86_64h slice."""
        names = self.new_names()
        slices = {arch: self.macho(name, arch, debug=False, names=names) for arch in ("x86_64", "x86_64h", "arm64")}
        assert set(slices["x86_64"].functions) != set(slices["x86_64h"].functions)
        path = self.folder() / name
        llvm("lipo", "-create", *(s.path for s in slices.values()), "-output", path)
        assert sorted(llvm("lipo", "-archs", path).split()) == sorted(slices)
        return path, slices["x86_64h"].name_from_symtab()

    def pe(self, name: str, arch: str = "x86_64", age: int = 1) -> Pe:
        folder, names = self.folder(), self.new_names()
        flags = [
            "-g",
            "-gcodeview",
            "-gno-codeview-command-line",
            "-fasynchronous-unwind-tables",
            f"-fdebug-compilation-dir={WINDOWS_BUILD_DIR}",
            "-Xclang",
            "-object-file-name=-",
        ]
        objects = self.compile(folder, LIBRARY, names, ["clang-19", f"--target={arch}-pc-windows-msvc"], flags)
        pdb = Path(name).with_suffix(".pdb")
        run(
            "lld-link-19",
            "/dll",
            "/noentry",
            "/nodefaultlib",
            "/debug",
            "/opt:noicf",
            "/Brepro",
            f"/out:{name}",
            f"/pdb:{pdb}",
            f"/pdbaltpath:{pdb}",
            f"/pdbsourcepath:{WINDOWS_BUILD_DIR}",
            *objects,
            cwd=folder,
        )
        if age != 1:
            set_pdb_age(folder / name, folder / pdb, age)
        return Pe(folder / name, names["entry"])


def patch(path: Path, offset: int, data: bytes) -> None:
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(data)


def set_pdb_age(dll: Path, pdb: Path, age: int) -> None:
    """Incremental links raise the age; lld only ever writes 1."""
    age, record = struct.pack("<I", age), dll.read_bytes().index(b"RSDS")
    guid = dll.read_bytes()[record + 4 : record + 20]
    patch(dll, record + 20, age)
    patch(pdb, pdb.read_bytes().index(guid) - 4, age)  # info stream
    patch(pdb, pdb.read_bytes().index(struct.pack("<iI", -1, 19990903)) + 8, age)  # DBI stream


def breakpad_text(image: Image) -> str:
    """A Breakpad .sym file saying what llvm-symbolizer says about each instruction."""
    found = symbolize(image.path, image.addresses())
    files, origins, records, publics = {}, {}, [], []

    def number(table: dict[str, int], key: str) -> int:
        return table.setdefault(key, len(table))

    def extend(ranges: list[list[int]], instruction: Instruction, *detail: int) -> None:
        if ranges and ranges[-1][1:] == [instruction.address, *detail]:
            ranges[-1][1] = instruction.end
        else:
            ranges.append([instruction.address, instruction.end, *detail])

    for function in image.functions.values():
        outer = found[function.start][0]
        if not outer["Line"]:
            publics.append(f"PUBLIC {function.start:x} 0 {outer['FunctionName']}")
            continue
        inlines, lines = {}, []
        for instruction in function.code:
            frames, nest = found[instruction.address], ()
            for caller, callee in zip(frames, frames[1:], strict=False):
                nest += ((caller["Line"], number(files, caller["FileName"]), number(origins, callee["FunctionName"])),)
                extend(inlines.setdefault(nest, []), instruction)
            extend(lines, instruction, frames[-1]["Line"], number(files, frames[-1]["FileName"]))
        records.append(f"FUNC {function.start:x} {function.end - function.start:x} 0 {outer['FunctionName']}")
        for nest, ranges in sorted(inlines.items()):
            spans = " ".join(f"{start:x} {end - start:x}" for start, end in ranges)
            records.append("INLINE {} {} {} {} {}".format(len(nest) - 1, *nest[-1], spans))
        records += [f"{start:x} {end - start:x} {line} {file}" for start, end, line, file in lines]
    return "\n".join(
        [
            f"MODULE Linux x86_64 {image.id} {image.name}",
            f"INFO CODE_ID {image.code_id.upper()}",
            *(f"FILE {n} {name}" for name, n in files.items()),
            *(f"INLINE_ORIGIN {n} {name}" for name, n in origins.items()),
            *records,
            *publics,
            "",
        ]
    )
