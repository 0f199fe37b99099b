#!/usr/bin/env python3
"""Build the sample library in each flavour, and record what llvm-symbolizer says of it.

Needs g++, binutils, dwz, and LLVM 19's clang++, lld and tools. NAME.txt has a line for each
end of a run of addresses with one answer: the address, then "symbol file line" for each
call, outermost first, all separated by tabs.
"""

import itertools
import json
import os
import shutil
import subprocess
from pathlib import Path

COMMON = (
    "-O2 -fPIC -shared -nostdlib -fno-exceptions -ffunction-sections -fdebug-prefix-map={here}=/src "
    "-Wl,--gc-sections,--build-id,-z,max-page-size=16,-z,norelro,-z,noseparate-code front.cc back.cc"
)
CLANG = "clang++-19 -fuse-ld=lld -fasynchronous-unwind-tables"
FLAVOURS = {
    "dwarf2": "g++ -gdwarf-2 -gstrict-dwarf",
    "dwarf3-zdebug": "g++ -gdwarf-3 -Wl,--compress-debug-sections=zlib-gnu",
    "dwarf64": "g++ -gdwarf-5 -gdwarf64 -fcf-protection -Wl,-z,ibtplt",
    "gcc-lto": "g++ -g -flto",
    "clang-lto": f"{CLANG} -g -flto -gz=zstd",
    "type-units": "g++ -gdwarf-5 -gsplit-dwarf -fdebug-types-section",
    "x86": f"{CLANG} -gdwarf-4 --target=i686-linux-gnu",
    "thumb": f"{CLANG} -g --target=thumbv7-linux-androideabi21",
    "arm64": f"{CLANG} -g --target=aarch64-linux-gnu -mbranch-protection=bti -falign-functions=32",
    "riscv": f"{CLANG} -g --target=riscv64-linux-gnu",
    "mips-be": f"{CLANG} -g -gz=zlib --target=mips-linux-gnu -Wl,--build-id=fast",
    "ppc64-be": f"{CLANG} -g --target=powerpc64-unknown-freebsd14",
    "supplemented": "g++ -g",
}
# llvm-symbolizer is misled by dropped code, and reads neither .zdebug sections nor dwz's links.
# So it is asked about a build with the same code and none of those.
REFERENCE = "-DREFERENCE -gno-split-dwarf -Wl,--compress-debug-sections=none -o reference"


def run(command: str, stdin: str = "") -> str:
    return subprocess.run(command.split(), input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def code_addresses(library: str, mask: int) -> list[int]:
    rows = map(str.split, run(f"llvm-nm-19 --defined-only --print-size {library}").splitlines())
    functions = [(int(row[0], 16) & mask, int(row[1], 16)) for row in rows if len(row) == 4 and row[2] in "tTW"]
    return sorted({start + i for start, size in functions for i in range(size)})


def spell(call: dict[str, str]) -> str:
    # Where DWARF has no file, llvm-symbolizer offers a bare name from the symbol table.
    file = call["FileName"] if "/" in call["FileName"] else ""
    return f"{call['FunctionName']} {file} {call['Line']}"


def record(name: str) -> None:
    mask = ~1 if name == "thumb" else ~0
    addresses = code_addresses("reference", mask)
    assert addresses == code_addresses(f"{name}.so", mask)
    answers = run("llvm-symbolizer-19 --obj=reference --no-demangle --no-debuginfod --output-style=JSON",
                  "".join(f"{address:#x}\n" for address in addresses))
    chains = ["\t".join(map(spell, reversed(json.loads(answer)["Symbol"]))) for answer in answers.splitlines()]
    # Both ends of each run of equal answers.
    runs = [list(rows) for _, rows in itertools.groupby(zip(addresses, chains), key=lambda row: row[1])]
    rows = sorted({row for rows in runs for row in (rows[0], rows[-1])})
    Path(f"{name}.txt").write_text("".join(f"{address:x}\t{chain}\n" for address, chain in rows))


def main() -> None:
    os.chdir(Path(__file__).parent)
    for name, compiler in FLAVOURS.items():
        program, flags = compiler.split(maxsplit=1)
        command = f"{program} {COMMON.format(here=Path.cwd())} {flags}"
        run(f"{command} -o {name}.so")
        run(f"{command} {REFERENCE}")
        record(name)
    shutil.copy("supplemented.so", "reference")
    run("dwz --dwarf-5 -m supplemented.sup supplemented.so reference")
    os.remove("reference")


if __name__ == "__main__":
    main()
