"""The random actions. Each returns its description, for the log."""

from random import Random

from driver import HEIGHT, LEFT, RIGHT, WHEEL_DOWN, WHEEL_UP, WIDTH, Driver

# Random places lie below the menu bar, the tabs and the toolbar, so that they do not quit or leave the tab.
TOP = 92
VIEW_KEYS = [f"ctrl+{digit}" for digit in "123456789"] + ["ctrl+shift+f"]
MOVING_KEYS = "Down Down Down Up Left Right Right Next Prior Home End Return Tab space BackSpace Delete shift+Right"
LETTER_KEYS = "f m c r g d s a h l n t z shift+f shift+m shift+c shift+r shift+s shift+8 bracketleft bracketright"
SHORTCUTS = (
    "alt+Left alt+Right alt+Up alt+Down alt+1 alt+2 alt+3 ctrl+z ctrl+y ctrl+c ctrl+t ctrl+e ctrl+s ctrl+d "
    "ctrl+shift+c ctrl+shift+e ctrl+shift+k ctrl+shift+m ctrl+shift+p"
)
SEARCHES = ["a", "main", "re,la", "-js", "/e./", "/", "zzzz"]


def place(random: Random) -> tuple[int, int]:
    return random.randrange(WIDTH), random.randrange(TOP, HEIGHT)


def click(driver: Driver, random: Random) -> str:
    at = place(random)
    held = random.choice([[], [], [], [], ["ctrl"], ["shift"]])
    times = random.choice([1, 1, 1, 2])
    driver.point(*at)
    with driver.holding(held):
        driver.click(LEFT, times)
    return f"click {at} {times} times, holding {held}"


def drag(driver: Driver, random: Random) -> str:
    path = [place(random) for _ in range(3)]
    driver.drag(path)
    return f"drag {path}"


def scroll(driver: Driver, random: Random) -> str:
    at = place(random)
    button = random.choice([WHEEL_UP, WHEEL_DOWN])
    held = random.choice([[], [], ["ctrl"], ["shift"]])
    driver.point(*at)
    with driver.holding(held):
        driver.click(button, random.randint(1, 6))
    return f"scroll {at} with button {button}, holding {held}"


def use_context_menu(driver: Driver, random: Random) -> str:
    at = place(random)
    row = random.randint(1, 14)
    driver.point(*at)
    driver.click(RIGHT)
    driver.press(*["Down"] * row, "Return")
    return f"context menu {at}, row {row}"


def use_menu_bar(driver: Driver, random: Random) -> str:
    x = random.randrange(50, 480)  # File, which has Quit, lies to the left.
    row = random.randint(1, 16)
    driver.point(x, 12)
    driver.click(LEFT)
    driver.press(*["Down"] * row, "Return")
    return f"menu at {x}, row {row}"


def search(driver: Driver, random: Random) -> str:
    chord = random.choice(["ctrl+f", "ctrl+p"])
    text = random.choice(SEARCHES)
    driver.press(chord)
    driver.write(text)
    driver.press(random.choice(["Return", "Escape"]))
    return f"search {chord} {text}"


def press_key(driver: Driver, random: Random) -> str:
    keys = random.choice([MOVING_KEYS, MOVING_KEYS, LETTER_KEYS, LETTER_KEYS, SHORTCUTS])
    chord = random.choice(keys.split())
    driver.press(chord)
    return f"key {chord}"


def switch_view(driver: Driver, random: Random) -> str:
    """Leaves any dialog first, so that none takes many of the actions, and undoes a step, so that samples are left."""
    chord = random.choice(VIEW_KEYS)
    driver.press("Escape", "BackSpace", chord)
    return f"view {chord}"


WEIGHTS = {
    click: 28,
    press_key: 36,
    switch_view: 12,
    drag: 7,
    scroll: 6,
    use_context_menu: 5,
    use_menu_bar: 4,
    search: 2,
}


def act(driver: Driver, random: Random) -> str:
    [move] = random.choices(list(WEIGHTS), list(WEIGHTS.values()))
    return move(driver, random)
