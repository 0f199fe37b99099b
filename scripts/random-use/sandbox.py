"""Runs the window where random clicks can do no harm, and reads its log and its memory."""

import json
import os
import re
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

HOME = "/home/user"
# There is no folder of programs among these, so the window finds no browser to start.
READABLE = [
    "/usr/lib",
    "/usr/lib64",
    "/lib",
    "/lib64",
    "/usr/share/fonts",
    "/usr/share/X11",
    "/etc/fonts",
    "/etc/ld.so.cache",
]
BROWSER_FOLDERS = ["lib*/firefox*/", "lib*/chromium*/"]
ENVIRONMENT = {
    "HOME": HOME,
    "PATH": "/nowhere",
    "LANG": "C.UTF-8",
    "FYNE_SCALE": "1",
    # With no bus there is no portal, so Tokay shows its own file dialog.
    "DBUS_SESSION_BUS_ADDRESS": "unix:path=/nowhere",
    # A download fails on the sandbox's own loopback, before any name is looked up.
    "HTTP_PROXY": "127.0.0.1:9",
    "HTTPS_PROXY": "127.0.0.1:9",
    "TOKAY_LOG_PANICS": "1",
    "GODEBUG": "gctrace=1",
}
FAULTS = re.compile(r"DATA RACE|internal error in Tokay|Error in Fyne call thread|^panic: |^fatal error: ", re.M)
LIVE_HEAP = re.compile(r"\d+->\d+->(\d+) MB")


@dataclass
class Memory:
    """Megabytes. The race detector never returns its own share of `resident`."""

    resident: int
    live_heap: int


def confinement(program: Path, home: Path, display: str) -> list[str]:
    """Returns bubblewrap's options. The window gets only loopback, and can write only to its home and its /tmp."""
    # IPC stays shared, because OpenGL hands its frames to the X server in shared memory.
    options = ["--unshare-user", "--unshare-net", "--unshare-pid", "--as-pid-1", "--cap-drop", "ALL"]
    options += ["--die-with-parent", "--new-session"]
    for path in READABLE:
        options += ["--ro-bind-try", path, path]
    for pattern in BROWSER_FOLDERS:
        for folder in Path("/usr").glob(pattern):
            options += ["--tmpfs", str(folder), "--tmpfs", "/" + str(folder.relative_to("/usr"))]
    socket = "/tmp/.X11-unix/X" + display.removeprefix(":")
    options += ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"]
    options += ["--tmpfs", "/tmp", "--ro-bind", socket, socket]
    options += ["--ro-bind", str(program), "/tokay", "--bind", str(home), HOME, "--chdir", HOME]
    options += ["--remount-ro", "/", "--clearenv", "--setenv", "DISPLAY", display]
    for name, value in ENVIRONMENT.items():
        options += ["--setenv", name, value]
    return options


class Program:
    """The running window's process."""

    def __init__(self, program: Path, home: Path, display: str, log: Path) -> None:
        self.log = log
        reading, writing = os.pipe()
        command = ["bwrap", *confinement(program, home, display), "--info-fd", str(writing), "/tokay"]
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, pass_fds=[writing]
            )
        os.close(writing)
        with open(reading) as info:
            self.pid: int = json.load(info)["child-pid"]

    def is_running(self) -> bool:
        return self.process.poll() is None

    def faults(self) -> list[str]:
        """Returns the mark of each race, panic and call from the wrong thread that was logged."""
        return FAULTS.findall(self.log.read_text(errors="replace"))

    def live_heaps(self) -> list[int]:
        """Returns the megabytes that were in use after each garbage collection."""
        return [int(size) for size in LIVE_HEAP.findall(self.log.read_text(errors="replace"))]

    def memory(self) -> Memory:
        return Memory(self.status_megabytes("VmRSS"), self.live_heaps()[-1])

    def peak_memory(self) -> Memory:
        return Memory(self.status_megabytes("VmHWM"), max(self.live_heaps()))

    def status_megabytes(self, field: str) -> int:
        words = Path(f"/proc/{self.pid}/status").read_text().split()
        return int(words[words.index(field + ":") + 1]) // 1024

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().split()
        user, system = fields[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def stop(self) -> None:
        """Ends the program if it still runs. Go then logs what each goroutine was doing."""
        if self.is_running():
            os.kill(self.pid, signal.SIGQUIT)
            self.process.wait()
