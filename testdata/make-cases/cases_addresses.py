"""Cases about address arithmetic."""

from builder import THUMB
from case import Case, case
from profiles import B2G, LINUX, Process
from stacks import walk
from tools import PAGE, SOURCES, page_up


def b2g_process(c: Case, version: int) -> Process:
    text_address = c.rng.randrange(3, 5) * PAGE
    xul = c.build.elf(
        "libxul.so",
        THUMB,
        ballast=26,
        build_id="none",
        flags=["-gdwarf-4"],
        link=[
            "--hash-style=sysv",
            "-z",
            "norelro",
            f"--defsym=TEXT_ADDRESS={text_address}",
            "-T",
            SOURCES / "elfhack.ld",
        ],
    )
    b2g = c.build.elf(
        "b2g",
        THUMB,
        executable=True,
        build_id="none",
        flags=["-gdwarf-4"],
        link=["--image-base=0x8000", "--no-rosegment"],
    )
    process = c.process(B2G, version)
    chain = [
        process.load(b2g.name_from_debug_info(), "unverified", start=b2g.base),
        process.load(xul.name_from_debug_info(), "unverified"),
    ]
    # These entries are the executable lines of the kernel's list of mappings.
    chain[0].mappings = [(b2g.base, page_up(b2g.base + b2g.segments[0].memory_size), 0)]
    start, text = chain[1].start, xul.segments[1]
    assert b2g.segments[0].executable and text.executable and 0 < text.offset < text.address
    chain[1].mappings = [
        (start, start + text.address, 0),
        (start + text.address, page_up(start + text.address + text.memory_size), text.offset),
    ]
    process.sample(*chain, labels=["Startup::XRE_Main"])
    c.ship(xul.path)
    c.ship(b2g.path)
    return process


@case
def elfhack_split(c: Case) -> None:
    """A 2013 B2G profile (format 2, ARM Thumb, no IDs) maps libxul.so twice, and the second mapping's
    file offset is not its virtual address. The b2g executable is not position-independent."""
    b2g_process(c, version=2)


@case
def elfhack_thumb_bit(c: Case) -> None:
    """The elfhack layout in a format 3 profile whose return addresses have the Thumb bit set.
    The bit must be cleared before stepping back into the call."""
    b2g_process(c, version=3).thumb_bit = True


@case
def vaddr_offset(c: Case) -> None:
    """An lld-linked library whose code's virtual address is not its file offset. Modern profiles
    list one range per library, so address minus start is already a virtual address."""
    xul = c.build.elf("libxul.so", ballast=12).name_from_debug_info()
    (text,) = [s for s in xul.segments if s.executable]
    assert text.address != text.offset and text.file_size > 2 * (text.address - text.offset)
    c.ship_and_sample(xul)


def fixed_executable(c: Case, version: int, offset_is_start: bool) -> None:
    exe = c.build.elf("firefox", gcc=True, executable=True).name_from_debug_info()
    xul = c.build.elf("libxul.so", gcc=True).name_from_debug_info()
    process = c.process(LINUX, version)
    main = process.load(exe, start=exe.base)
    main.mappings = [(exe.base, exe.base + exe.size, exe.base if offset_is_start else 0)]
    process.sample(main, process.load(xul))
    c.ship(exe.path)
    c.ship(xul.path)


@case
def nonpie(c: Case) -> None:
    """An executable linked at 0x400000 and listed with offset 0, calling into a shared library."""
    fixed_executable(c, version=5, offset_is_start=False)


@case
def nonpie_bias(c: Case) -> None:
    """An executable linked at 0x400000 and listed with offset 0x400000: later Gecko writes start minus
    the load bias there, which is a virtual address and not a file offset."""
    fixed_executable(c, version=19, offset_is_start=True)


@case
def libs_unsorted(c: Case) -> None:
    """The library list is out of order and has an entry whose start is -1. Some addresses are in no
    library, and one library has no file."""
    images = [c.build.elf(name).name_from_debug_info() for name in ("libxul.so", "libnss3.so", "libmozsqlite3.so")]
    process = c.process(version=4)
    xul, nss, sqlite = (
        process.load(images[0]),
        process.load(images[1]),
        process.load(images[2].name_nothing(), "missing"),
    )
    c.ship(xul.image.path)
    c.ship(nss.image.path)
    stacks = walk([xul, nss, sqlite], c.rng)
    entering = next(s for s in stacks if s[-1].lib is nss)
    jit = c.rng.randrange(0x100000000000, 0x200000000000)
    strays = [jit, xul.start - 1, xul.mappings[0][1], process.free + 0x123, 0xFFFFFFFFFF600400]
    process.record(stacks + [entering[:-1] + [a] for a in strays] + [entering[:-1] + [jit + 64, entering[-1]]])
    too_high = {
        "start": -1,
        "end": -1,
        "offset": 0,
        "name": "[vsyscall]",
        "path": "[vsyscall]",
        "debugName": "[vsyscall]",
        "debugPath": "[vsyscall]",
        "breakpadId": "",
        "arch": "",
    }
    process.edit_libs = lambda libs: [libs[2], too_high, libs[0], libs[1]]


@case
def multiprocess(c: Case) -> None:
    """Three processes load the same two libraries at different addresses. In one child they have
    swapped places, so an address means nothing without its process."""
    xul, nss = (c.build.elf(name).name_from_debug_info() for name in ("libxul.so", "libnss3.so"))
    parent = c.process()
    first, second = parent.load(xul), parent.load(nss)
    parent.sample(first, second)
    swapped = c.process(parent=parent)
    swapped.sample(swapped.load(xul, start=second.start), swapped.load(nss, start=first.start))
    elsewhere = c.process(parent=parent)
    elsewhere.sample(elsewhere.load(nss), elsewhere.load(xul))
    c.ship(xul.path)
    c.ship(nss.path)
