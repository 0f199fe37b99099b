package command

import (
	"runtime"
	"strconv"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Ctrl returns a key with Ctrl, or with Cmd on macOS.
func Ctrl(key fyne.KeyName) fyne.Shortcut { return withModifier(fyne.KeyModifierShortcutDefault, key) }

// ShiftCtrl returns a key with Shift and Ctrl, or with Shift and Cmd on macOS.
func ShiftCtrl(key fyne.KeyName) fyne.Shortcut {
	return withModifier(fyne.KeyModifierShortcutDefault|fyne.KeyModifierShift, key)
}

// Alt returns a key with Alt.
func Alt(key fyne.KeyName) fyne.Shortcut { return withModifier(fyne.KeyModifierAlt, key) }

// Bare returns a key without a modifier. It only labels a menu item, because Fyne fires no
// shortcut that lacks Ctrl and Alt. The window handles the key itself.
func Bare(key fyne.KeyName) fyne.Shortcut { return withModifier(0, key) }

// Numbered returns the shortcut of a list's item by its index. The keyboard's digits serve the
// first ten items, from 1 to 9 and then 0. Later items get nil, which is no shortcut.
func Numbered(modified func(fyne.KeyName) fyne.Shortcut, index int) fyne.Shortcut {
	const digits = 10
	if index >= digits {
		return nil
	}
	digit := (index + 1) % digits
	return modified(fyne.KeyName(strconv.Itoa(digit)))
}

func withModifier(modifier fyne.KeyModifier, key fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: modifier}
}

// letterKey returns the shortcut that a menu shows for a typed letter.
func letterKey(letter rune) fyne.Shortcut {
	key := fyne.KeyName(string(unicode.ToUpper(letter)))
	if unicode.IsUpper(letter) {
		return withModifier(fyne.KeyModifierShift, key)
	}
	return Bare(key)
}

// keyLabels holds the keys whose names in Fyne are not those on the keyboard.
var keyLabels = map[fyne.KeyName]string{
	fyne.KeyPageUp:    "Page Up",
	fyne.KeyPageDown:  "Page Down",
	fyne.KeyBackspace: "Backspace",
}

// Spell returns a shortcut as the user reads it, such as "Ctrl+Shift+E".
func Spell(shortcut fyne.KeyboardShortcut) string {
	spelled := ""
	if shortcut.Mod()&fyne.KeyModifierShortcutDefault != 0 {
		spelled = "Ctrl+"
		if runtime.GOOS == "darwin" {
			spelled = "Cmd+"
		}
	}
	if shortcut.Mod()&fyne.KeyModifierAlt != 0 {
		spelled += "Alt+"
	}
	if shortcut.Mod()&fyne.KeyModifierShift != 0 {
		spelled += "Shift+"
	}
	label, ok := keyLabels[shortcut.Key()]
	if ok {
		return spelled + label
	}
	return spelled + string(shortcut.Key())
}
