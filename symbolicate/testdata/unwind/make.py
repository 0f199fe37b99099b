#!/usr/bin/env python3
"""Builds program.c in several ways, and records its registers, stack and callers at every instruction.

It steps through each build under qemu-user. The callers come from watching calls and returns, so they owe nothing
to any unwinder. It needs gcc, gcc-aarch64-linux-gnu, clang-19, lld-19 and qemu-user.
"""

import base64
import gzip
import json
import socket
import struct
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
COMMON = "-O2 -static -nostdlib -fno-pie -Wl,--build-id -Wl,-z,max-page-size=4096 -Wl,-z,noseparate-code"
NO_EH_FRAME = "-fno-asynchronous-unwind-tables -fno-unwind-tables"
WAYS = {
    "gcc": "{gcc} -fomit-frame-pointer",
    "lld": "{clang} -fomit-frame-pointer -fasynchronous-unwind-tables -Wl,--eh-frame-hdr",
    "debug-frame": f"{{gcc}} -fomit-frame-pointer {NO_EH_FRAME} -g1 -gz -fdebug-prefix-map={HERE}=.",
    "frame-pointers": f"{{gcc}} -fno-omit-frame-pointer {NO_EH_FRAME}",
    "frame-pointers-stripped": f"{{clang}} -fno-omit-frame-pointer {NO_EH_FRAME} -s",
    "nothing": f"{{gcc}} -fomit-frame-pointer {NO_EH_FRAME}",
}
# Signals, as GDB numbers them.
TRAP = "05"
USER_SIGNAL = "1e"


@dataclass
class Machine:
    """An instruction set. Registers go by their places in GDB's list, which begins as perf's does."""

    name: str
    qemu: str
    gcc: str
    clang: str
    registers: int
    sp: int
    pc: int
    link: int | None


SIGN = "-mbranch-protection=pac-ret"
CLANG = "clang-19 -fuse-ld=lld-19"
MACHINES = [
    Machine("x86_64", "qemu-x86_64", "gcc", CLANG, registers=17, sp=7, pc=16, link=None),
    Machine(
        "arm64",
        "qemu-aarch64",
        f"aarch64-linux-gnu-gcc {SIGN}",
        f"{CLANG} --target=aarch64-linux-gnu {SIGN}",
        registers=33,
        sp=31,
        pc=32,
        link=30,
    ),
]


class Debugger:
    """A client of GDB's remote protocol."""

    def __init__(self, path: Path, machine: Machine) -> None:
        self.machine = machine
        self.connection = socket.socket(socket.AF_UNIX)
        while self.connection.connect_ex(str(path)):
            time.sleep(0.05)

    def ask(self, request: str) -> str:
        self.connection.sendall(f"${request}#{sum(request.encode()) % 256:02x}".encode())
        reply = b""
        while reply[-3:-2] != b"#":
            part = self.connection.recv(1 << 16)
            if not part:
                raise EOFError(request)
            reply += part
        if b"$W" not in reply:
            self.connection.sendall(b"+")
        return reply[reply.index(b"$") + 1 : -3].decode()

    def registers(self) -> list[int]:
        return list(struct.unpack_from(f"<{self.machine.registers}Q", bytes.fromhex(self.ask("g"))))

    def memory(self, start: int, end: int) -> bytes:
        parts = [self.ask(f"m{at:x},{min(1024, end - at):x}") for at in range(start, end, 1024)]
        return bytes.fromhex("".join(parts))

    def return_address(self, registers: list[int]) -> int:
        """Returns the return address, if a call has just been made."""
        if self.machine.link is not None:
            return registers[self.machine.link]
        sp = registers[self.machine.sp]
        return int.from_bytes(self.memory(sp, sp + 8), "little")

    def was_call(self, before: list[int], after: list[int]) -> bool:
        machine = self.machine
        distance = self.return_address(after) - before[machine.pc]
        if machine.link is not None:
            return distance == 4 and after[machine.pc] != after[machine.link]
        return after[machine.sp] == before[machine.sp] - 8 and 0 < distance < 8


def in_perf_order(machine: Machine, registers: list[int]) -> list[int]:
    """For x86-64, perf has the program counter, the flags and two segments before r8."""
    if machine.link is not None:
        return registers
    return [*registers[:8], registers[machine.pc], 0, 0, 0, *registers[8:16]]


def trace(debugger: Debugger) -> list[dict[str, object]]:
    machine = debugger.machine
    now = debugger.registers()
    top = now[machine.sp]
    callers: list[tuple[int, int]] = []  # where each goes on, and its stack pointer then
    interrupted = None
    steps: list[dict[str, object]] = []
    while True:
        words = struct.pack(f"<{len(in_perf_order(machine, now))}Q", *in_perf_order(machine, now))
        steps.append(
            {
                "registers": base64.b64encode(words).decode(),
                "stack": base64.b64encode(debugger.memory(now[machine.sp], top)).decode(),
                "frames": [now[machine.pc]] + [address for address, _ in reversed(callers)],
            }
        )
        before = now
        reply = debugger.ask("s")
        if reply.startswith("W"):
            return steps
        if reply[1:3] not in (TRAP, USER_SIGNAL):
            raise RuntimeError(f"the program stopped with {reply}")
        now = debugger.registers()
        if reply[1:3] == USER_SIGNAL:
            interrupted = (now[machine.pc], now[machine.sp])
            callers.append(interrupted)
            debugger.ask(f"vCont;S{USER_SIGNAL}")
            now = debugger.registers()
            callers.append(handler_return(debugger, now))
        elif callers[-1:] == [interrupted] and now[machine.sp] >= callers[-1][1]:
            callers.pop()  # A step over the system call also runs the instruction that it returns to.
        elif debugger.was_call(before, now):
            callers.append((debugger.return_address(now), before[machine.sp]))
        elif callers and callers[-1] == (now[machine.pc], now[machine.sp]):
            callers.pop()


def handler_return(debugger: Debugger, registers: list[int]) -> tuple[int, int]:
    pushed = 8 if debugger.machine.link is None else 0
    return debugger.return_address(registers), registers[debugger.machine.sp] + pushed


def record(machine: Machine, binary: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "debugger")
        with subprocess.Popen([f"/usr/bin/{machine.qemu}", "-g", path, binary.name], cwd=HERE, env={}):
            steps = trace(Debugger(path, machine))
    binary.with_suffix(".json.gz").write_bytes(gzip.compress(json.dumps(steps).encode(), mtime=0))


def main() -> None:
    for machine in MACHINES:
        for way, command in WAYS.items():
            binary = HERE / f"{machine.name}-{way}"
            compiler = command.format(gcc=machine.gcc, clang=machine.clang)
            subprocess.run([*f"{compiler} {COMMON}".split(), "program.c", "-o", binary], cwd=HERE, check=True)
            record(machine, binary)
            binary.chmod(0o644)


if __name__ == "__main__":
    main()
