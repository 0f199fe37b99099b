#!/usr/bin/env python3
"""Writes offcpu.trace by the definition of simpleperf's reports, as `record --trace-offcpu` would fill it."""

import struct
from pathlib import Path


def varint(value: int) -> bytes:
    value %= 1 << 64
    if value < 0x80:
        return bytes([value])
    return bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def message(*fields: tuple[int, int | bytes]) -> bytes:
    out = b""
    for number, value in fields:
        if isinstance(value, int):
            out += varint(number << 3) + varint(value)
        else:
            out += varint(number << 3 | 2) + varint(len(value)) + value
    return out


def sample(ms: int, tid: int, event: int, count: int, *chain: bytes) -> bytes:
    entries = [(3, entry) for entry in chain]
    return message((1, message((1, ms * 10**6), (2, tid), *entries, (4, count), (5, event))))


def switch(ms: int, tid: int, is_on: bool) -> bytes:
    return message((6, message((1, is_on), (2, ms * 10**6), (3, tid))))


CLOCK, SWITCH = 0, 1
ON_CREATE = message((1, 0x100), (2, 1), (3, 0), (4, 1))
DRAW = message((1, 0x2010), (2, 0), (3, 0))
WAIT = message((1, 0x2040), (2, 0), (3, 1))
UNNAMED = message((1, 0x2090), (2, 0), (3, -1))

RECORDS = [
    message((5, message((1, b"cpu-clock"), (1, b"sched:sched_switch"), (2, b"org.example.app"), (4, b"34"), (6, 1)))),
    sample(1001, 10, CLOCK, 1_000_000, DRAW, ON_CREATE),
    sample(1003, 10, CLOCK, 1_500_000, DRAW, ON_CREATE),
    sample(1004, 10, SWITCH, 1, WAIT, ON_CREATE),
    switch(1004, 10, False),
    sample(1005, 11, CLOCK, 1_000_000, UNNAMED),
    switch(1024, 10, True),
    sample(1025, 10, CLOCK, 1_000_000, ON_CREATE),
    message((2, message((1, 5), (2, 2)))),
    message((3, message((1, 0), (2, b"/data/app/libdraw.so"), (3, b"draw()"), (3, b"wait()")))),
    message((3, message((1, 1), (2, b"/data/app/base.apk"), (3, b"Main.onCreate")))),
    message((4, message((1, 10), (2, 10), (3, b"org.example.app")))),
    message((4, message((1, 11), (2, 10), (3, b"RenderThread")))),
    b"",
]

BODY = b"".join(struct.pack("<I", len(record)) + record for record in RECORDS)
Path(__file__).with_name("offcpu.trace").write_bytes(b"SIMPLEPERF\x01\x00" + BODY)
