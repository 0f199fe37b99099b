package ui

import (
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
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
