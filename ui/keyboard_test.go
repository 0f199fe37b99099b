package ui

import (
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
)

func TestTheExportDialogWorksFromTheKeyboardAlone(t *testing.T) {
	r := newRig(t)
	r.loadPage()
	r.answer = filepath.Join(t.TempDir(), "out.txt")
	r.choose("File", "Export…")
	canvas := r.window.Canvas()
	canvas.FocusNext()
	// The list opens on the present format, so each round moves on by one: to Gecko JSON, then to folded stacks.
	for range 2 {
		r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	}
	canvas.FocusNext()
	r.write(" ")
	r.press(fyne.KeyReturn) // A check box has the keyboard.
	r.wantText(string(r.readFile(r.answer)), "main;paint 10")
}

func TestADropDownThatAClickOpenedTakesTheKeyboard(t *testing.T) {
	r := newRig(t)
	r.loadPage()
	buttons := onScreen[*controls.Button](r)
	frames := buttons[slices.IndexFunc(buttons, func(b *controls.Button) bool { return b.Text == "All frames" })]
	// These are the steps of the desktop's driver, which the test driver does not take.
	r.click(frames, 3, 3)
	r.window.Canvas().Unfocus()
	frames.Tapped(nil)

	r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	r.wantText(frames.Text, "JavaScript")
}

func TestNoKeyHasTwoMeaningsInOneView(t *testing.T) {
	r := newRig(t)
	r.loadFrozenPage()
	for _, spec := range views {
		r.profile().ShowView(spec.ID)
		r.settle()
		labels := map[string]string{}
		for _, menu := range r.menus() {
			for _, each := range menu.Commands {
				var keys []string
				if each.Key != nil {
					keys = append(keys, each.Key.ShortcutName())
				}
				if each.Letter != 0 {
					keys = append(keys, string(each.Letter))
				}
				for _, key := range keys {
					if !each.Enabled() {
						continue
					}
					if labels[key] != "" {
						t.Errorf("in %s, %s means %q and %q", spec.Title, key, labels[key], each.Label)
					}
					labels[key] = each.Label
				}
			}
		}
	}
}

func TestADialogKeepsWhatWasTypedWhenItRefusesIt(t *testing.T) {
	r := newRig(t)
	r.loadCase("compressed")
	r.tap("Libraries")
	for _, each := range []struct {
		menu, item string
		box        int
	}{
		{"File", "Record", 1},
		{"Symbols", "Symbol Servers", 0},
		{"Symbols", "Offset", 0},
	} {
		r.choose(each.menu, each.item)
		onScreen[*controls.Entry](r)[each.box].SetText("nonsense")
		r.press(fyne.KeyReturn)
		if r.shell.Overlays.Dialog() == nil {
			t.Errorf("%s has closed", each.item)
			continue
		}
		r.wantText(r.labelText(), "nonsense")
		r.press(fyne.KeyEscape)
	}
}
