"""Sends real mouse and keyboard events to the window, and waits for it to take them."""

import select
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext.xtest import fake_input
from Xlib.protocol.event import ClientMessage

from sandbox import Program

WIDTH, HEIGHT = 1280, 720
LEFT, RIGHT, WHEEL_UP, WHEEL_DOWN = 1, 3, 4, 5
MODIFIERS = {"ctrl": "Control_L", "shift": "Shift_L", "alt": "Alt_L"}
# The seconds after which the window counts as hung. The race detector makes it about ten times slower.
PATIENCE = 120


class Failure(Exception):
    """The window did not do what it must."""


def patiently(program: Program, awaited: str) -> Iterator[None]:
    """Yields until the caller stops, and fails if the program ends or takes too long."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        if not program.is_running():
            raise Failure(f"the program ended with status {program.process.returncode}")
        yield
    raise Failure(f"hang: waited {PATIENCE} s for {awaited}")


class Driver:
    """The keyboard and the mouse of a display that has no window manager."""

    def __init__(self, display: str, program: Program) -> None:
        self.program = program
        self.display = Display(display)
        self.root = self.display.screen().root
        self.root.change_attributes(event_mask=X.SubstructureNotifyMask)
        self.longest_wait = 0.0
        self.window = self.find_window()
        self.window.set_input_focus(X.RevertToParent, X.CurrentTime)

    def find_window(self) -> Any:
        for _ in patiently(self.program, "the window to open"):
            for window in self.root.query_tree().children:
                if window.get_attributes().map_state == X.IsViewable:
                    return window
            time.sleep(0.5)

    def title(self) -> str:
        """Returns the title of the tab on screen, or "Tokay" if there is none."""
        name = self.window.get_full_property(self.display.get_atom("_NET_WM_NAME"), X.AnyPropertyType)
        return str(name.value.decode()).removesuffix(" – Tokay")

    def await_answer(self) -> None:
        """Pings the window, whose UI goroutine answers once it has handled all earlier events."""
        started = time.monotonic()
        ping = [self.display.get_atom("_NET_WM_PING"), X.CurrentTime, self.window.id, 0, 0]
        protocols = self.display.get_atom("WM_PROTOCOLS")
        self.window.send_event(ClientMessage(window=self.window, client_type=protocols, data=(32, ping)))
        self.display.flush()
        for _ in patiently(self.program, "the window to answer"):
            if not self.display.pending_events():
                select.select([self.display], [], [], 1)
            elif self.display.next_event().type == X.ClientMessage:
                break
        self.longest_wait = max(self.longest_wait, time.monotonic() - started)

    def await_rest(self) -> None:
        """Waits until the program has all but stopped using the processor."""
        for _ in patiently(self.program, "the work to end"):
            before = self.program.cpu_seconds()
            time.sleep(1)
            self.await_answer()
            if self.program.cpu_seconds() - before < 0.06:
                return

    @contextmanager
    def holding(self, keys: list[str]) -> Iterator[None]:
        symbols = [XK.string_to_keysym(MODIFIERS.get(key, key)) for key in keys]
        codes = [self.display.keysym_to_keycode(symbol) for symbol in symbols]
        for code in codes:
            fake_input(self.display, X.KeyPress, code)
        yield
        for code in reversed(codes):
            fake_input(self.display, X.KeyRelease, code)

    def press(self, *chords: str) -> None:
        """Presses keys such as "ctrl+shift+f", one after another."""
        for chord in chords:
            with self.holding(chord.split("+")):
                pass
        self.await_answer()

    def write(self, text: str) -> None:
        """Types text that needs no Shift."""
        names = {".": "period", "-": "minus", "/": "slash", ",": "comma"}
        self.press(*[names.get(letter, letter) for letter in text])

    def point(self, x: int, y: int) -> None:
        fake_input(self.display, X.MotionNotify, x=x, y=y)
        self.await_answer()

    def click(self, button: int, times: int = 1) -> None:
        for _ in range(times):
            fake_input(self.display, X.ButtonPress, button)
            fake_input(self.display, X.ButtonRelease, button)
        self.await_answer()

    def drag(self, path: list[tuple[int, int]]) -> None:
        self.point(*path[0])
        fake_input(self.display, X.ButtonPress, LEFT)
        for place in path[1:]:
            self.point(*place)
        fake_input(self.display, X.ButtonRelease, LEFT)
        self.await_answer()
