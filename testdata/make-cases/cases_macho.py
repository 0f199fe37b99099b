"""Cases about Mach-O files."""

from case import Case, case
from profiles import MAC, MAC_ARM
from tools import MAC_BUILD_DIR, llvm


def fat_case(c: Case, version: int, status: str) -> None:
    path, haswell = c.build.fat("CoreFoundation")
    c.ship(path)
    c.sample(haswell, status=status, platform=MAC, version=version)


@case
def fat_x86_64h(c: Case) -> None:
    """A fat Mach-O with differently laid out x86_64, x86_64h and arm64 slices. The profile says x86_64h."""
    fat_case(c, version=4, status="matched")


@case
def fat_no_arch(c: Case) -> None:
    """A format 3 profile gives no architecture and its ABI suggests x86_64. The UUID picks the x86_64h slice."""
    fat_case(c, version=3, status="matched")


@case
def fat_manual(c: Case) -> None:
    """The profile gives neither ID nor architecture, so the user names the slice."""
    fat_case(c, version=3, status="unverified")
    c.args = ["--arch", "CoreFoundation=x86_64h"]


@case
def dsym(c: Case) -> None:
    """A stripped arm64 executable (linked at 0x100000000) and library, each with a .dSYM bundle."""
    images = [c.build.macho("firefox", "arm64", executable=True), c.build.macho("XUL", "arm64")]
    for image in images:
        c.ship(image.make_dsym())
        llvm("strip", "-S", "-x", c.ship(image.path))
    c.sample(*images, platform=MAC_ARM)


@case
def oso(c: Case) -> None:
    """No dSYM: the library's debug map points at an object file and at members of a static archive,
    which have moved since the link."""
    xul = c.build.macho("XUL", "arm64", archive=True)
    xul.make_dsym()  # for the expected names only
    for name in ("front.o", "libengine.a"):
        c.ship(xul.path.parent / MAC_BUILD_DIR.lstrip("/") / name, f"obj/{name}")
    c.ship_and_sample(xul, platform=MAC_ARM)
