#!/usr/bin/env python3
"""Records the page beside this script with Debian's firefox-esr, as assets/demo/profile.json.gz.

Run it without a network, then run symbols.py:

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

HERE = Path(__file__).resolve().parent
OUT = HERE.parents[1] / "assets/demo/profile.json.gz"
PORT = 8000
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
            "MOZ_PROFILER_STARTUP_INTERVAL": "2",
            "MOZ_PROFILER_STARTUP_FEATURES": "js,stackwalk,cpu,memory,screenshots",
            "MOZ_PROFILER_STARTUP_FILTERS": "GeckoMain,Compositor",
            "MOZ_PROFILER_SHUTDOWN": str(home / "profile.json"),
        },
    )
    return (home / "profile.json").read_text().replace(str(home), "/home/demo")


def main() -> None:
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=str(OUT.parent / "page"))
    with http.server.ThreadingHTTPServer(("127.0.0.1", PORT), handler) as server, tempfile.TemporaryDirectory() as home:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        OUT.write_bytes(gzip.compress(record(Path(home)).encode(), mtime=0))
        server.shutdown()
    print(f"{OUT}: {OUT.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
