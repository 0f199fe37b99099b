#!/usr/bin/env python3
"""Writes the steps of two builds as `perf record --call-graph dwarf -o -` would, with a sample for each.

Run make.py first. Only the recording for arm64 has a build ID, as with --buildid-mmap.
"""

import base64
import gzip
import json
import re
import struct
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
PID = 7
STACK_BYTES = 8192
# The types of record, and their flags.
COMM, SAMPLE, MMAP2, ATTRIBUTES = 3, 9, 10, 64
IN_USER_SPACE, HAS_BUILD_ID = 2, 1 << 14


def record(kind: int, flags: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, flags, 8 + len(body)) + body


def attributes(register_mask: int) -> bytes:
    """cpu-clock every millisecond, with the address, thread, time, registers and stack of each sample."""
    start = struct.pack("<IIQQQ", 1, 128, 0, 1_000_000, 0x3007).ljust(80, b"\0")
    return record(ATTRIBUTES, 0, (start + struct.pack("<QI", register_mask, STACK_BYTES)).ljust(128, b"\0"))


def mapping(name: str, with_id: bool) -> bytes:
    headers = subprocess.run(["readelf", "-lnW", HERE / name], check=True, capture_output=True, text=True).stdout
    offset, address, size = (int(n, 16) for n in re.findall(r"LOAD +(\S+) (\S+) \S+ (\S+) \S+ R E", headers)[0])
    build_id = bytes.fromhex(re.findall(r"Build ID: (\w+)", headers)[0]) if with_id else b""
    body = struct.pack("<IIQQQI20sII", PID, PID, address, size, offset, len(build_id), build_id, 5, 2)
    return record(MMAP2, IN_USER_SPACE | HAS_BUILD_ID * with_id, body + f"/opt/demo/{name}\0".encode())


def write(name: str, register_mask: int, with_id: bool) -> None:
    parts = [b"PERFILE2" + struct.pack("<Q", 16), attributes(register_mask)]
    parts += [record(COMM, 0, struct.pack("<II", PID, PID) + b"program\0"), mapping(name, with_id)]
    for number, step in enumerate(json.loads(gzip.decompress((HERE / f"{name}.json.gz").read_bytes()))):
        stack = base64.b64decode(step["stack"])
        body = struct.pack("<QIIQQ", step["frames"][0], PID, PID, (number + 1) * 1_000_000, 2)
        body += base64.b64decode(step["registers"])
        body += struct.pack("<Q", STACK_BYTES) + stack.ljust(STACK_BYTES, b"\0") + struct.pack("<Q", len(stack))
        parts.append(record(SAMPLE, IN_USER_SPACE, body))
    (HERE / f"{name}.data.gz").write_bytes(gzip.compress(b"".join(parts), mtime=0))


write("x86_64-gcc", 0xFF0FFF, with_id=False)
write("arm64-gcc", (1 << 33) - 1, with_id=True)
