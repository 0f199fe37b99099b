"""Chrome traces of any size, made from a real one."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Event = dict[str, Any]


def copies(recording: Path, size: int) -> Iterator[bytes]:
    """Repeats a recording until it has a size, as if its threads had done the same work again and again."""
    events: list[Event] = json.loads(gzip.decompress(recording.read_bytes()))["traceEvents"]
    # profiler-cli cannot open a trace that has screenshots.
    timed = [event for event in events if event["ph"] != "M" and event["name"] != "Screenshot"]
    period = max(event["ts"] + event.get("dur", 0) for event in timed) - min(event["ts"] for event in timed)

    yield b'{"traceEvents":[\n' + lines([event for event in events if event["ph"] == "M"])
    number = 0
    while size > 0:
        text = b",\n" + lines([later(event, number, number * period) for event in timed])
        size -= len(text)
        number += 1
        yield text
    yield b"]}\n"


def later(event: Event, number: int, microseconds: int) -> Event:
    """Moves an event in time. Each copy's samples are a profile of their own."""
    moved = event | {key: event[key] + microseconds for key in ("ts", "tts") if key in event}
    data = event.get("args", {}).get("data", {})
    if event["ph"] == "P":
        moved["id"] = f"{event['id']}{number:04x}"
    if event["name"] == "Profile":
        moved["args"] = {"data": data | {"startTime": data["startTime"] + microseconds}}
    if event["name"] == "ResourceReceiveResponse" and "timing" in data:
        timing = data["timing"] | {"requestTime": data["timing"]["requestTime"] + microseconds / 1e6}
        moved["args"] = {"data": data | {"timing": timing}}
    return moved


def lines(events: list[Event]) -> bytes:
    return ",\n".join(json.dumps(event, separators=(",", ":")) for event in events).encode()
