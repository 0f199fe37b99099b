"""Cases about ELF files."""

import lzma
import struct
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from builder import ARM64, FREEBSD, LIBRARY, THUMB, X86, breakpad_text
from case import Case, case
from images import Elf, code_symbols, symbolize
from profiles import ANDROID32, ANDROID64, BSD, LINUX32, LINUX_ARM
from stacks import Frame, expected_names, walk
from tools import PAGE, llvm, run


@case
def osabi_gnu(c: Case) -> None:
    """An Android ARM driver whose ELF header says OS/ABI GNU and ABI version 1, called from an
    ordinary System V library. The driver has only a symbol table, whose Thumb addresses are odd."""
    xul = c.build.elf("libxul.so", THUMB).name_from_debug_info()
    driver = c.build.elf("libGLESv2_adreno.so", THUMB, flags=["-g0"]).name_from_symtab()
    process = c.process(ANDROID32, version=14)
    process.sample(process.load(xul), process.load(driver, folder="/vendor/lib/egl/"))
    c.ship(xul.path)
    run("elfedit", "--output-osabi=GNU", "--output-abiversion=1", c.ship(driver.path))


@case
def osabi_freebsd(c: Case) -> None:
    """A FreeBSD library (OS/ABI 9) in a profile whose breakpadId is empty."""
    xul = c.build.elf("libxul.so", FREEBSD, link=["-m", "elf_x86_64_fbsd"]).name_from_debug_info()
    assert xul.path.read_bytes()[7] == 9
    c.ship_and_sample(xul, status="unverified", platform=BSD, version=19)


def build_with_hidden_code_after_an_export(build: Callable[[], Elf]) -> Elf:
    while True:
        image = build()
        first_export = min(image.names)
        if sum(f.start > first_export and f.start not in image.names for f in image.functions.values()) >= 4:
            return image


@case
def exports_only(c: Case) -> None:
    """A stripped library with only .dynsym. Addresses in hidden functions get no name, rather than
    that of the nearest export."""

    def build() -> Elf:
        image = c.build.elf("libxul.so")
        return image.name_from_table(code_symbols(image.path, "--dynamic", "--demangle"))

    xul = build_with_hidden_code_after_an_export(build)
    llvm("strip", "--strip-all", c.ship(xul.path))
    c.sample(xul)


@case
def c_names(c: Case) -> None:
    """C functions named m, g, w, i and v must not be demangled into types, while a C++ thunk must be
    demangled. One library has only a symbol table, the other has DWARF."""
    process = c.process()
    for name, debug in (("libxul.so", "-g0"), ("libmozgtk.so", "-g")):
        names = c.build.new_names()
        image = c.build.elf(name, sources=("letters.c", "thunk.cpp"), flags=[debug], names=names).name_from_symtab()
        image.virtual_targets = [f for f in image.functions.values() if f"{names['Scroll']}EP3Ctx" in f.symbol]
        assert any(f.symbol.startswith("_ZThn") for f in image.virtual_targets)
        for address, frames in symbolize(image.path, list(image.functions)).items():
            assert [f["FunctionName"] for f in frames] == image.lookup(address)
        process.sample(process.load(image))
        c.ship(image.path)


@case
def rust_legacy(c: Case) -> None:
    """Rust's legacy mangling: the trailing hash is dropped and escapes such as $LT$ are decoded."""
    image = c.build.rust("libwebrender.so", [])
    image.name_from_debug_info(None, "--no-demangle")
    mangled = sorted({name for names in image.names.values() for name in names})
    assert any(name.startswith("_ZN") for name in mangled), "this rustc no longer defaults to legacy mangling"
    # LLVM prints these as C++, hash and escapes included, so GNU c++filt spells them.
    plain = dict(zip(mangled, run("c++filt", "--no-verbose", "--format=rust", *mangled).splitlines(), strict=False))
    image.names = {address: [plain[name] for name in names] for address, names in image.names.items()}
    c.ship_and_sample(image)


@case
def rust_v0(c: Case) -> None:
    """Rust's v0 mangling, with generic arguments and a trait implementation."""
    c.ship_and_sample(c.build.rust("libwebrender.so", ["-Csymbol-mangling-version=v0"]).name_from_debug_info())


def one_from_each_compiler(c: Case, flags: Sequence[str]) -> list[Elf]:
    return [c.build.elf("libxul.so", flags=flags), c.build.elf("libnss3.so", gcc=True, flags=flags)]


@case
def dwarf4(c: Case) -> None:
    """DWARF 4 with nested inlining, one library from clang and one from GCC."""
    c.ship_and_sample(
        *(i.name_from_debug_info() for i in one_from_each_compiler(c, ["-gdwarf-4", "-ffunction-sections"]))
    )


@case
def dwarf5(c: Case) -> None:
    """DWARF 5 with nested inlining, one library from clang (indexed strings and addresses) and one from GCC."""
    c.ship_and_sample(
        *(i.name_from_debug_info() for i in one_from_each_compiler(c, ["-gdwarf-5", "-ffunction-sections"]))
    )


@case
def compressed(c: Case) -> None:
    """Compressed debug sections: zlib in one library, zstd in the other."""
    images = [c.build.elf(name).name_from_debug_info() for name in ("libxul.so", "libnss3.so")]
    for image, method in zip(images, ("zlib", "zstd"), strict=False):
        llvm("objcopy", f"--compress-debug-sections={method}", c.ship(image.path))
    c.sample(*images)


@case
def debuglink(c: Case) -> None:
    """Stripped libraries whose .gnu_debuglink names a separate debug file. libnss3.so has no build ID,
    so only the link and its checksum tie it to its debug file."""
    xul = c.build.elf("libxul.so").name_from_debug_info()
    nss = c.build.elf("libnss3.so", gcc=True, build_id="none", ballast=8).name_from_debug_info()
    for image, name in ((xul, "libxul.so.debug"), (nss, ".debug/nss-symbols.dbg")):
        run("objcopy", "--only-keep-debug", image.path, c.symbol_path(name))
        run(
            "objcopy",
            "--strip-all",
            f"--add-gnu-debuglink={c.symbol_path(name)}",
            image.path,
            c.symbol_path(image.name),
        )
    c.sample(xul, nss)


@case
def build_id_dir(c: Case) -> None:
    """Debug-only files in a .build-id/xx/rest.debug tree, without the libraries themselves."""
    images = [i.name_from_debug_info() for i in one_from_each_compiler(c, [])]
    for image in images:
        run(
            "objcopy",
            "--only-keep-debug",
            image.path,
            c.symbol_path(f".build-id/{image.code_id[:2]}/{image.code_id[2:]}.debug"),
        )
    c.sample(*images)


@case
def dwz(c: Case) -> None:
    """dwz moved what two libraries share, including the names of inlined functions, into a
    supplementary file named by .gnu_debugaltlink."""
    names = c.build.new_names()
    images = [c.build.elf(name, gcc=True, names=names).name_from_debug_info() for name in ("libxul.so", "libnss3.so")]
    c.ship_and_sample(*images)
    shared = c.symbol_path(".dwz/firefox.debug")
    run("dwz", "-m", shared, "-M", ".dwz/firefox.debug", *(c.symbol_path(image.name) for image in images))
    assert names["Clip"].encode() in shared.read_bytes()
    assert names["Clip"].encode() not in c.symbol_path("libxul.so").read_bytes()


@case
def minidebuginfo(c: Case) -> None:
    """A stripped library with an xz-compressed symbol table in .gnu_debugdata. That table leaves out
    the exports, which are still in .dynsym."""
    xul = c.build.elf("libxul.so", gcc=True).name_from_symtab()
    exported = {name for _, _, name in code_symbols(xul.path, "--dynamic")}
    keep = [f"--keep-symbol={name}" for _, _, name in code_symbols(xul.path) if name not in exported]
    mini = xul.path.with_name("mini")
    run("objcopy", "--only-keep-debug", xul.path, mini)
    run("objcopy", "--strip-all", "--remove-section=.comment", *keep, mini)
    mini.write_bytes(lzma.compress(mini.read_bytes()))
    run("objcopy", "--strip-all", f"--add-section=.gnu_debugdata={mini}", xul.path, c.symbol_path(xul.name))
    c.sample(xul)


def split_dwarf(c: Case, name: str, *flags: str, **options: Any) -> tuple[Elf, list[Path], Path]:
    """Returns the image, its .dwo files and a .dwp made from them."""
    image = c.build.elf(name, flags=["-gsplit-dwarf", *flags], **options)
    parts = sorted(image.path.parent.glob("*.dwo"))
    package = image.path.with_name(name + ".dwp")
    llvm("dwp", *parts, "-o", package)
    return image.name_from_debug_info(), parts, package


@case
def dwo(c: Case) -> None:
    """Split DWARF 5: the inlined frames are in .dwo files, which are no longer in the folder
    that the library records."""
    xul, parts, _ = split_dwarf(c, "libxul.so", "-gdwarf-5", "-fno-split-dwarf-inlining")
    for part in parts:
        c.ship(part)
    c.ship_and_sample(xul)


@case
def dwp(c: Case) -> None:
    """Split DWARF packed into .dwp files: DWARF 5 for libxul.so, the GNU extension to DWARF 4 for libnss3.so."""
    built = [
        split_dwarf(c, name, version, "-fno-split-dwarf-inlining")
        for name, version in (("libxul.so", "-gdwarf-5"), ("libnss3.so", "-gdwarf-4"))
    ]
    for _, _, package in built:
        c.ship(package)
    c.ship_and_sample(*(image for image, _, _ in built))


@case
def no_build_id(c: Case) -> None:
    """A library without a build ID. The profile's ID is Breakpad's hash of the first page of .text."""
    c.ship_and_sample(c.build.elf("libxul.so", build_id="none", ballast=6).name_from_debug_info())


@case
def apk(c: Case) -> None:
    """An arm64 library stored uncompressed in an APK, beside a 32-bit library of the same name."""
    names = c.build.new_names()
    xul = c.build.elf("libxul.so", ARM64, names=names).name_from_debug_info()
    members = {
        "lib/armeabi-v7a/libxul.so": c.build.elf("libxul.so", THUMB, names=names),
        "lib/arm64-v8a/libxul.so": xul,
    }
    with zipfile.ZipFile(c.symbol_path("base.apk"), "w") as archive:
        archive.writestr(zipfile.ZipInfo("assets/about.txt"), "An example package.\n", zipfile.ZIP_DEFLATED)
        for name, image in members.items():
            member = zipfile.ZipInfo(name)
            padding = -(archive.fp.tell() + 30 + len(name) + 6) % PAGE  # page-aligned, as by zipalign
            member.extra = struct.pack("<HHH", 0xD935, padding + 2, PAGE) + bytes(padding)
            archive.writestr(member, image.path.read_bytes())
    c.sample(xul, platform=ANDROID64)


@case
def breakpad_sym(c: Case) -> None:
    """A Breakpad text file with FUNC, INLINE and PUBLIC records, in the name/ID/name.sym layout."""
    xul = c.build.elf("libxul.so", extra_flags={"util.c": ["-g0"]}).name_from_debug_info()
    c.symbol_path(f"libxul.so/{xul.id}/libxul.so.sym").write_text(breakpad_text(xul))
    c.sample(xul)


@case
def unwind_tables(c: Case) -> None:
    """32-bit libxul.so has almost no .eh_frame (its tables are in .debug_frame), so stacks stop there
    and never reach _start. libnss3.so has a full .eh_frame, and the ARM files have .ARM.exidx."""
    both = ["-fasynchronous-unwind-tables", "-fforce-dwarf-frame"]
    xul = c.build.elf(
        "libxul.so",
        X86,
        flags=["-fno-asynchronous-unwind-tables"],
        sources=(*LIBRARY, "stub.c"),
        extra_flags={"stub.c": both},
    )
    images = [
        c.build.elf("firefox", X86, executable=True),
        xul,
        c.build.elf("libnss3.so", X86),
        c.build.elf("plugin-container", THUMB, executable=True),
        c.build.elf("libmozavcodec.so", THUMB),
    ]
    for image in images:
        c.ship(image.name_from_debug_info().path)
    x86 = c.process(LINUX32)
    arm = c.process(LINUX_ARM, parent=x86)
    x86.single_thread = arm.single_thread = True
    exe, broken, healthy = x86.load(images[0], start=images[0].base), x86.load(xul), x86.load(images[2])

    def truncate(stack: list[Frame]) -> list[Frame]:
        """An unwinder gets as far as the innermost frame that has no table."""
        return stack[max((n for n, frame in enumerate(stack) if frame.lib is broken), default=0) :]

    x86.sample(exe, healthy)
    x86.record([truncate(s) for s in walk([exe, broken, healthy], c.rng) if s[-1].lib is not exe])
    arm.sample(arm.load(images[3], start=images[3].base), arm.load(images[4]))
    samples = x86.samples + arm.samples
    complete = sum(expected_names(s).split(";")[1] == "_start" for s in samples)
    c.extra = {
        "unwindCoverage": {image.name: image.unwind_coverage() for image in images},
        "completeStacks": round(complete / len(samples), 6),
    }
