#!/usr/bin/python3
"""Drop files or folders on an X11 window with a real XDND drag.

    drop-files.py WINDOW_ID X Y PATH...

X and Y are screen pixels from the top left of the window's content. The window
is raised first. Needs xdotool, python3-gi and gir1.2-gtk-3.0; a window manager
is optional. Exits 0 once the paths have been fetched and the drag has ended,
1 otherwise.
"""

import os
import pathlib
import subprocess
import sys
import threading
import time
from typing import Any

os.environ.setdefault("NO_AT_BRIDGE", "1")
os.environ["GDK_BACKEND"] = "x11"

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
gi.require_version("GdkX11", "3.0")
from gi.repository import Gdk, GdkX11, GLib, Gtk  # noqa: E402 (the versions must be chosen first)


def xdotool(*args: str | int) -> None:
    subprocess.run(["xdotool", *map(str, args)], check=True)
    time.sleep(0.1)


def drag(source: int, target: int, x: int, y: int) -> None:
    time.sleep(0.5)
    xdotool("mousemove", "--window", source, 10, 10)
    xdotool("mousedown", 1)
    try:
        # GTK needs several motions to start the drag, and the target needs
        # time to answer a position before the button is released.
        for step in (20, 30, 40):
            xdotool("mousemove", "--window", source, step, step)
        for back in (4, 2, 0):
            xdotool("mousemove", "--window", target, x + back, y)
        time.sleep(0.4)
    finally:
        xdotool("mouseup", 1)


def screen_x_of(target: int, x: int, y: int) -> int:
    """Returns how far from the screen's left edge the window's point (x, y) lies."""
    display = Gdk.Display.get_default()
    if display is None:
        sys.exit("drop-files: cannot open the X display")
    try:
        window = GdkX11.X11Window.foreign_new_for_display(display, target)
    except TypeError:  # how PyGObject reports a NULL result
        sys.exit(f"drop-files: no window {target}")
    if not (0 <= x < window.get_width() and 0 <= y < window.get_height()):
        sys.exit(f"drop-files: {x},{y} is outside the window")
    return int(window.get_root_coords(x, y)[0])


def main() -> None:
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    target, x, y = int(sys.argv[1], 0), int(sys.argv[2]), int(sys.argv[3])
    screen_x = screen_x_of(target, x, y)
    xdotool("windowraise", target)
    uris = [pathlib.Path(p).absolute().as_uri() for p in sys.argv[4:]]
    fetched = threading.Event()

    def give(_widget: object, _context: object, data: Any, _info: int, _time: int) -> None:
        data.set_uris(uris)
        fetched.set()

    window = Gtk.Window(title="drop-files", decorated=False)
    window.set_default_size(50, 50)
    window.set_keep_above(True)
    box = Gtk.EventBox()
    box.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
    box.drag_source_add_uri_targets()
    box.connect("drag-data-get", give)
    box.connect("drag-end", Gtk.main_quit)
    window.add(box)
    # Start from the far side of the screen, so the source never hides the drop point.
    width = Gdk.get_default_root_window().get_width()
    window.move(0 if screen_x > width // 2 else width - 50, 0)
    window.show_all()

    source = window.get_window().get_xid()
    threading.Thread(target=drag, args=(source, target, x, y), daemon=True).start()
    GLib.timeout_add_seconds(10, Gtk.main_quit)
    Gtk.main()
    if not fetched.is_set():
        sys.exit("drop-files: the window did not take the drop")


if __name__ == "__main__":
    main()
