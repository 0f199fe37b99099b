"""Cases about choosing among files."""

from builder import patch
from case import Case, case
from images import Elf


def two_versions(c: Case) -> tuple[Elf, Elf]:
    names = c.build.new_names()
    return c.build.elf("libxul.so", names=names).name_from_debug_info(), c.build.elf("libxul.so", names=names)


def ship_side_by_side(c: Case, right: Elf, wrong: Elf) -> None:
    """Which of the two sorts first alternates with the seed."""
    first, last = (wrong, right) if c.seed // 2 % 2 == 0 else (right, wrong)
    c.ship(first.path, "build-a/libxul.so")
    c.ship(last.path, "build-b/libxul.so")


@case
def wrong_build(c: Case) -> None:
    """The only libxul.so on offer has another ID. It must not be used."""
    right, wrong = two_versions(c)
    c.ship(wrong.path)
    c.sample(right.name_nothing(), status="mismatch")


@case
def two_builds(c: Case) -> None:
    """Two builds of libxul.so are on offer, and the ID picks one."""
    right, wrong = two_versions(c)
    ship_side_by_side(c, right, wrong)
    c.sample(right)


@case
def noid_two_builds(c: Case) -> None:
    """The profile has no ID and two builds of libxul.so are on offer. In only one of them do call
    instructions come before the return addresses."""
    names = c.build.new_names()
    right = c.build.elf("libxul.so", names=names, ballast=1).name_from_debug_info()
    c.sample(right, status="unverified", version=19)
    returns = {frame.address for stack in c.main.samples for frame in stack[1:-1]}
    while True:
        wrong = c.build.elf("libxul.so", names=names, ballast=1)
        inside = all(wrong.instructions[0].address < a < wrong.instructions[-1].end for a in returns)
        if inside and not any(i.is_call and i.end in returns for i in wrong.instructions):
            break
    ship_side_by_side(c, right, wrong)


@case
def forced(c: Case) -> None:
    """No file has the profile's ID, but the user knows that one is the same code linked again."""
    right, wrong = two_versions(c)
    c.ship(wrong.path)
    relinked = c.ship(right.path, "relinked/libxul.so")
    patch(relinked, relinked.read_bytes().index(bytes.fromhex(right.code_id)), c.rng.randbytes(20))
    c.args = ["--lib", "libxul.so=symbols/relinked/libxul.so"]
    c.sample(right, status="forced")


@case
def renamed(c: Case) -> None:
    """The file with the right ID has another name, and the file with the right name has another ID."""
    right, wrong = two_versions(c)
    c.ship(wrong.path)
    c.ship(right.path, f"downloads/artifact-{c.rng.randrange(1000, 9999)}.bin")
    c.sample(right)
