#!/usr/bin/env python3
"""Records the page in assets/demo/page with Debian's firefox-esr, as assets/demo/profile.json.gz.

Debian's Firefox has no symbols, so stacks are not walked: they hold JavaScript and Firefox's own labels. Firefox
still adds the address that was running to each stack. That frame is kept only if it lies in the C library.

Run it on a quiet machine without a network, then run symbols.py:

    unshare -rn sh -c 'ip link set lo up && scripts/demo/record.py' && scripts/demo/symbols.py
"""

import functools
import gzip
import http.server
import json
import os
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
OUT = HERE.parents[1] / "assets/demo/profile.json.gz"
PORT = 8000
NAMED_LIBRARY = "libc.so.6"
Json = dict[str, Any]
PREFS = {
    "dom.allow_scripts_to_close_windows": True,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.aboutwelcome.enabled": False,
    "browser.newtab.preload": False,
    "browser.pagethumbnails.capturing_disabled": True,
    "browser.preonboarding.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.manage-offline-status": False,
}


def run_firefox(home: Path, profiler: dict[str, str]) -> None:
    subprocess.run(
        ["firefox-esr", "--headless", "--no-remote", "--profile", home, f"http://localhost:{PORT}/"],
        env={"PATH": os.defpath, "HOME": str(home), "LANG": "C.UTF-8", **profiler},
        cwd=home,
        check=True,
        timeout=180,
    )


def record(home: Path) -> str:
    (home / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in PREFS.items()))
    # A first start builds caches for seconds, which would outweigh the page.
    run_firefox(home, {})
    run_firefox(
        home,
        {
            "MOZ_PROFILER_STARTUP": "1",
            "MOZ_PROFILER_STARTUP_ENTRIES": str(1 << 27),
            "MOZ_PROFILER_STARTUP_INTERVAL": "1",
            "MOZ_PROFILER_STARTUP_FEATURES": "js,cpu,memory,screenshots",
            "MOZ_PROFILER_STARTUP_FILTERS": "GeckoMain,Compositor",
            "MOZ_PROFILER_SHUTDOWN": str(home / "profile.json"),
        },
    )
    return (home / "profile.json").read_text().replace(str(home), "/home/demo")


def drop_unnamed_frames(thread: Json, libs: list[Json]) -> None:
    """Removes each address outside some libraries. A stack that ended in one becomes a copy of its caller's."""
    strings = thread["stringTable"]

    def can_be_named(location: str) -> bool:
        return not location.startswith("0x") or any(lib["start"] <= int(location, 16) < lib["end"] for lib in libs)

    frames = thread["frameTable"]["data"]
    kept = [index for index, frame in enumerate(frames) if can_be_named(strings[frame[0]])]
    renumbered = {old: new for new, old in enumerate(kept)}
    thread["frameTable"]["data"] = [frames[index] for index in kept]
    stacks: list[list[int | None]] = []
    for prefix, frame in thread["stackTable"]["data"]:
        stacks.append([prefix, renumbered[frame]] if frame in renumbered else stacks[prefix])
    thread["stackTable"]["data"] = stacks


def keep_named_frames(process: Json) -> None:
    libs = [lib for lib in process["libs"] if lib["name"] == NAMED_LIBRARY]
    for thread in process["threads"]:
        drop_unnamed_frames(thread, libs)
    for child in process["processes"]:
        keep_named_frames(child)


def main() -> None:
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=str(OUT.parent / "page"))
    with http.server.ThreadingHTTPServer(("127.0.0.1", PORT), handler) as server, tempfile.TemporaryDirectory() as home:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        profile = json.loads(record(Path(home)))
        server.shutdown()
    keep_named_frames(profile)
    OUT.write_bytes(gzip.compress(json.dumps(profile, separators=(",", ":")).encode(), mtime=0))
    print(f"{OUT}: {OUT.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
