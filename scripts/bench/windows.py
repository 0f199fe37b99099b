"""A Windows library with a PDB of any size. One object is compiled, and linked many times under other names."""

import mmap
import random
import struct
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path

import profiles

# Each copy of the object has its own number here, so the linker can share neither its code nor its types.
PART = "part00000"
CLASSES = 24
# A little less than what one copy adds to the PDB.
BYTES_PER_COPY = 1_280_000

HEADER = """
template <class T> struct RefPtr {
  T* raw;
  RefPtr(T* given) : raw(given) { if (raw) raw->AddRef(); }
  ~RefPtr() { if (raw) raw->Release(); }
  T* operator->() const { return raw; }
};
template <class T> struct Span {
  T* first;
  unsigned count;
  T& operator[](unsigned index) const {
    if (index >= count) __builtin_trap();
    return first[index];
  }
  template <class Visitor> void Each(Visitor visit) const {
    for (unsigned index = 0; index < count; index++) visit((*this)[index]);
  }
};
template <class T> struct Counted {
  volatile int references;
  void AddRef() { references = references + 1; }
  void Release() {
    references = references - 1;
    if (references == 0) static_cast<T*>(this)->Destroy();
  }
};
struct Context {
  volatile long long total;
  void Add(long long amount) { total = total * 31 + amount; }
};
"""


def class_name(number: int) -> str:
    return f"{profiles.NOUNS[number % len(profiles.NOUNS)]}{number}"


def source() -> Iterator[str]:
    """C++ whose functions are mostly inlined calls of templates, as a browser's are."""
    draw = random.Random(1).random
    yield f"namespace engine {{ namespace {PART} {{{HEADER}"
    for number in range(CLASSES):
        name, child = class_name(number), class_name(int(number * draw()))
        yield f"struct {name} : Counted<{name}> {{"
        yield f"  Span<{child}*> children; volatile int state;"
        yield f"  __declspec(noinline) void Destroy() {{ state = {number}; }}"
        yield f"  int Weigh(int by) const {{ return state * by + {number}; }}"
        yield from (f"  int {verb}(Context&, RefPtr<{child}> const&, unsigned);" for verb in profiles.VERBS)
        yield "};"
        for verb in profiles.VERBS:
            yield f"int {name}::{verb}(Context& context, RefPtr<{child}> const& other, unsigned flags) {{"
            for _ in range(1 + int(6 * draw() ** 2)):
                yield f"  if (flags & {1 + int(255 * draw())}) children.Each([&]({child}* each) {{"
                yield f"    RefPtr<{child}> held(each);"
                yield f"    context.Add(held->Weigh({int(99 * draw())}) + other->Weigh(flags));"
                yield "  });"
            yield "  return Weigh(flags);\n}"
    yield "}}"


def link(name: str, size: int, folder: Path) -> None:
    """Makes a folder with NAME.dll and NAME.pdb, which has at least size bytes."""
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        Path(scratch, f"{PART}.cpp").write_text("\n".join(source()))
        flags = ["--target=x86_64-pc-windows-msvc", "-O2", "-g", "-gcodeview", "-fno-exceptions", "-fno-rtti"]
        subprocess.run(["clang-19", *flags, "-c", f"{PART}.cpp", "-o", "original.obj"], cwd=scratch, check=True)
        original = Path(scratch, "original.obj").read_bytes()
        parts = [f"part{number:05}" for number in range(1 + size // BYTES_PER_COPY)]
        for part in parts:
            Path(scratch, f"{part}.obj").write_bytes(original.replace(PART.encode(), part.encode()))
        flags = ["/dll", "/noentry", "/nodefaultlib", "/debug", "/opt:noref", "/opt:noicf", "/pdbaltpath:%_PDB%"]
        objects = [f"{part}.obj" for part in parts]
        subprocess.run(["lld-link-19", *flags, f"/out:../{name}.dll", *objects], cwd=scratch, check=True)


class Dll:
    """The few facts needed from a 64-bit PE file."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        (header,) = struct.unpack_from("<I", self.data, 0x3C)
        self.code_size, self.code_start, self.base = struct.unpack_from("<I12xIQ", self.data, header + 28)

    def breakpad_id(self) -> str:
        guid, age = struct.unpack_from("<16sI", self.data, self.data.rfind(b"RSDS") + 4)
        return f"{uuid.UUID(bytes_le=guid).hex.upper()}{age:X}"
