"""Writes raw Gecko profiles."""

import collections
import json
import random
from collections.abc import Iterator, Sequence
from typing import Any

from images import Image, Pe
from stacks import Frame, Loaded, Stack, walk
from tools import WINDOWS_BUILD_DIR

Platform = collections.namedtuple("Platform", "platform oscpu abi toolkit folder low high")
LINUX = Platform("X11", "Linux x86_64", "x86_64-gcc3", "gtk", "/opt/firefox/", 0x7F0000000000, 0x7FF000000000)
LINUX32 = Platform("X11", "Linux i686", "x86-gcc3", "gtk", "/opt/firefox/", 0xA0000000, 0xE0000000)
LINUX_ARM = LINUX32._replace(oscpu="Linux armv7l", abi="arm-eabi-gcc3")
BSD = Platform("X11", "FreeBSD amd64", "x86_64-gcc3", "gtk", "/usr/local/lib/firefox/", 0x800000000, 0x810000000)
B2G = Platform("Mobile", "Linux armv7l", "arm-eabi-gcc3", "gonk", "/system/b2g/", 0x40000000, 0x44000000)
ANDROID32 = Platform(
    "Android",
    "Linux armv8l",
    "arm-eabi-gcc3",
    "android",
    "/data/app/org.mozilla.geckoview_example-1/lib/arm/",
    0xC0000000,
    0xE0000000,
)
ANDROID64 = Platform(
    "Android",
    "Linux aarch64",
    "aarch64-gcc3",
    "android",
    "/data/app/org.mozilla.fenix-1/base.apk!/lib/arm64-v8a/",
    0x7000000000,
    0x7F00000000,
)
MAC = Platform(
    "Macintosh",
    "Intel Mac OS X 10.12",
    "x86_64-gcc3",
    "cocoa",
    "/System/Library/Frameworks/CoreFoundation.framework/Versions/A/",
    0x7FFF80000000,
    0x7FFFC0000000,
)
MAC_ARM = Platform(
    "Macintosh",
    "Intel Mac OS X 10.15",
    "aarch64-gcc3",
    "cocoa",
    "/Applications/Firefox.app/Contents/MacOS/",
    0x102000000,
    0x120000000,
)
WIN64 = Platform(
    "Windows",
    "Windows NT 10.0; Win64; x64",
    "x86_64-msvc",
    "windows",
    "C:\\Program Files\\Mozilla Firefox\\",
    0x7FF800000000,
    0x7FFF00000000,
)
WIN32 = Platform(
    "Windows",
    "Windows NT 6.1",
    "x86-msvc",
    "windows",
    "C:\\Program Files (x86)\\Mozilla Firefox\\",
    0x50000000,
    0x70000000,
)

CURRENT = 36
FIREFOX_FOR_FORMAT = {2: 18, 3: 48, 4: 55, 5: 55, 14: 66, 19: 77, CURRENT: 157}


def schema(*columns: str) -> dict[str, int]:
    return {name: n for n, name in enumerate(columns)}


class Process:
    def __init__(self, rng: random.Random, platform: Platform, version: int) -> None:
        self.rng, self.platform, self.version = rng, platform, version
        self.pid = rng.randrange(1000, 30000)
        self.free = rng.randrange(platform.low, platform.high, 0x10000)
        self.libs, self.samples, self.children = [], [], []
        self.thumb_bit = False  # return addresses are odd, as in a link register
        self.single_thread = version == 2
        self.edit_libs = lambda entries: entries

    def load(
        self, image: Image, status: str = "matched", start: int | None = None, folder: str | None = None
    ) -> Loaded:
        if start is None:
            start = self.free
            self.free += (image.size // 0x10000 + self.rng.randint(2, 200)) * 0x10000
        lib = Loaded(
            image, start, (folder or self.platform.folder) + image.name, status, [(start, start + image.size, 0)]
        )
        self.libs.append(lib)
        return lib

    def record(self, stacks: Sequence[Stack], labels: Sequence[str] = ()) -> None:
        runs = [[["(root)", *labels, *stack]] * self.rng.randint(1, 9) for stack in stacks]
        self.rng.shuffle(runs)
        self.samples += [sample for one_run in runs for sample in one_run]

    def sample(self, *chain: Loaded, labels: Sequence[str] = ()) -> None:
        self.record(walk(chain, self.rng), labels)

    def family(self) -> list["Process"]:
        return [self] + [process for child in self.children for process in child.family()]

    def locations(self, stack: Stack) -> Iterator[str]:
        for n, frame in enumerate(stack):
            if isinstance(frame, Frame):
                address = frame.lib.start + frame.address - frame.lib.image.base
                yield hex(address | (self.thumb_bit and n < len(stack) - 1))
            else:
                yield frame if isinstance(frame, str) else hex(frame)

    def libs_json(self) -> list[dict[str, Any]] | str:
        entries = []
        for lib in self.libs:
            image = lib.image
            for start, end, offset in lib.mappings:
                entry = {"start": start, "end": end, "offset": offset}
                if self.version >= 4:
                    debug_name = image.debug_name or image.name
                    entry.update(
                        name=image.name,
                        path=lib.path,
                        debugName=debug_name,
                        debugPath=f"{WINDOWS_BUILD_DIR}\\{debug_name}" if image.debug_name else lib.path,
                        breakpadId=lib.id,
                        arch=image.arch,
                    )
                    if self.version == CURRENT:
                        entry["codeId"] = image.code_id if lib.id else ""
                elif isinstance(image, Pe):
                    entry.update(
                        name=image.name, pdbSignature=image.guid.lower(), pdbAge=image.age, pdbName=image.debug_name
                    )
                else:
                    entry.update(name=lib.path, **({"breakpadId": lib.id} if self.version == 3 else {}))
                entries.append(entry)
        entries = self.edit_libs(sorted(entries, key=lambda e: e["start"]))
        return entries if self.version >= 4 else json.dumps(entries, separators=(",", ":"))

    def thread_json(self, name: str, tid: int, samples: list[Stack], is_child: bool) -> dict[str, Any]:
        version = self.version
        if version == 2:
            return {
                "samples": [
                    {
                        "name": "(root)",
                        "frames": [{"location": text} for text in self.locations(stack)],
                        "responsiveness": 0,
                        "time": n,
                    }
                    for n, stack in enumerate(samples)
                ]
            }
        strings, nodes, rows = {}, {}, []
        for time, stack in enumerate(samples):
            node = None
            for text in self.locations(stack):
                node = nodes.setdefault((node, strings.setdefault(text, len(strings))), len(nodes))
            rows.append([node, time, 0])
        if version < 14:
            sample_columns = ("responsiveness", "rss", "uss", "frameNumber")
            frame_columns, defaults = ("implementation", "optimizations", "line", "category"), []
            marker_columns = ("time",)
        elif version < 19:
            sample_columns = ("responsiveness", "rss", "uss")
            frame_columns = ("relevantForJS", "implementation", "optimizations", "line", "column", "category")
            defaults, marker_columns = [False], ("time",)
        else:
            sample_columns, defaults = ("eventDelay",), [False, 0]
            frame_columns = (
                "relevantForJS",
                "innerWindowID",
                "implementation",
                *["optimizations"] * (version < 27),
                "line",
                "column",
                "category",
                "subcategory",
            )
            marker_columns = ("time", "category") if version < 20 else ("startTime", "endTime", "phase", "category")
        thread = {
            "name": name,
            "processType": "tab" if is_child else "default",
            "pid": self.pid,
            "tid": tid,
            "samples": {"schema": schema("stack", "time", *sample_columns), "data": rows},
            "markers": {"schema": schema("name", *marker_columns, "data"), "data": []},
            "stackTable": {"schema": schema("prefix", "frame"), "data": list(nodes)},
            "frameTable": {
                "schema": schema("location", *frame_columns),
                "data": [[n, *defaults] for n in strings.values()],
            },
            "stringTable": list(strings),
        }
        if version >= 8:
            thread.update(registerTime=0, unregisterTime=None)
        return thread

    def to_json(self, is_child: bool = False) -> dict[str, Any]:
        version, platform, firefox = self.version, self.platform, FIREFOX_FOR_FORMAT[self.version]
        meta = {
            "version": version,
            "interval": 1,
            "stackwalk": 1,
            "processType": 2 if is_child else 0,
            "platform": platform.platform,
            "oscpu": platform.oscpu,
            "abi": platform.abi,
            "toolkit": platform.toolkit,
            "misc": f"rv:{firefox}.0",
            "product": "B2G" if platform is B2G else "Firefox",
        }
        split = len(self.samples) if self.single_thread else len(self.samples) * 2 // 3
        parts = (("GeckoMain", self.samples[:split]), ("Compositor", self.samples[split:]))
        profile = {
            "meta": meta,
            "libs": self.libs_json(),
            "threads": [
                self.thread_json(name, self.pid + n, samples, is_child)
                for n, (name, samples) in enumerate(parts)
                if samples
            ],
        }
        if version >= 3:
            meta["startTime"] = {3: 1460e9, 4: 1490e9, 5: 1495e9, 14: 1549e9, 19: 1588e9, CURRENT: 1790e9}[version]
        if version >= 5:
            profile["processes"] = [child.to_json(is_child=True) for child in self.children]
        if version >= 14:
            extra = {"subcategories": ["Other"]} if version >= 16 else {}
            meta.update(
                shutdownTime=None,
                debug=0,
                gcpoison=0,
                asyncstack=0,
                categories=[
                    {"name": "Idle", "color": "transparent", **extra},
                    {"name": "Other", "color": "grey", **extra},
                ],
            )
            profile.update(pausedRanges=[], pages=[])
        if version == CURRENT:
            meta["markerSchema"] = []
            profile["sources"] = {
                "schema": schema("id", "filename", "startLine", "startColumn", "sourceMapURL"),
                "data": [],
            }
        return profile
