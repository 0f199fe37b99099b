"""Opens, finds and closes the tabs in which the random actions take place."""

import shutil
import time
from pathlib import Path

from driver import LEFT, Driver, patiently

ROOT = Path(__file__).resolve().parents[2]
# Each profile's name in the window's home, and where it is copied from.
PROFILES = {
    "firefox.json.gz": "assets/demo/profile.json.gz",
    "native.json": "internal/app/codeview/testdata/total.json",
    "perf.data.gz": "symbolicate/testdata/unwind/x86_64-gcc.data.gz",
    "chrome.json.gz": "internal/model/chrome/testdata/page.json.gz",
    "cpu.pb.gz": "internal/model/pprof/testdata/cpu.pb.gz",
    "stacks.folded": "internal/model/folded/testdata/stacks.folded",
}
SYMBOLS = [
    "internal/app/codeview/testdata/embedded.so",
    "symbolicate/testdata/unwind/x86_64-gcc",
]
COMPARISON = "Comparison"
SUBJECTS = [*PROFILES, COMPARISON]
NO_TAB = "Tokay"
CLOSE_WITHOUT_SAVING = (790, 426)


def copy_inputs(home: Path) -> None:
    for name, source in PROFILES.items():
        shutil.copy(ROOT / source, home / name)
    for source in SYMBOLS:
        shutil.copy(ROOT / source, home)
    shutil.copytree(ROOT / "assets/demo/symbols", home / "symbols")


def leave_dialogs(driver: Driver) -> None:
    driver.press("Escape", "Escape", "Escape")


def find_tab(driver: Driver, subject: str) -> bool:
    """Steps through the tabs, and stops at the subject's."""
    leave_dialogs(driver)
    for _ in range(len(SUBJECTS) + 3):  # The random actions may have opened some more.
        if driver.title() == subject:
            return True
        driver.press("ctrl+Next")
    return False


def show(driver: Driver, subject: str) -> None:
    """Brings a profile or a comparison to the screen. A window that is still busy may need several tries."""
    for _ in patiently(driver.program, f"{subject} to open"):
        if find_tab(driver, subject):
            return
        if subject == COMPARISON:
            open_comparison(driver)
        else:
            open_profile(driver, subject)
        driver.await_rest()
        if driver.title() == subject:
            return


def open_comparison(driver: Driver) -> None:
    show(driver, "chrome.json.gz")
    driver.press("ctrl+d", "Up", "Return")  # Hold This Range and Thread
    show(driver, "firefox.json.gz")
    driver.press("ctrl+d", "Down", "Return")  # With the Held Selection


def open_profile(driver: Driver, name: str) -> None:
    driver.press("ctrl+o")
    # Nothing outside the window tells when the dialog has opened, and its cursor keeps the window from resting.
    for _ in range(10):
        time.sleep(0.1)
        driver.await_answer()
    driver.write(name)
    driver.press("Return")


def close(driver: Driver) -> None:
    """Closes the tab on screen, even if it has notes."""
    leave_dialogs(driver)
    title = driver.title()
    driver.press("ctrl+w")
    if driver.title() == title:
        driver.point(*CLOSE_WITHOUT_SAVING)
        driver.click(LEFT)


def close_all(driver: Driver) -> None:
    for _ in patiently(driver.program, "the tabs to close"):
        if driver.title() == NO_TAB:
            break
        close(driver)
    driver.await_rest()
