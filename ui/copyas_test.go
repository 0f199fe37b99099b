package ui

import (
	"bytes"
	"encoding/json"
	"errors"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/app/cli"
)

func TestTheRowsInSightAreCopiedAsMarkdown(t *testing.T) {
	r := newRig(t)
	r.loadCase("forced")
	r.choose("Edit", "Copy View as Markdown")
	copied := fyne.CurrentApp().Clipboard().Content()
	r.wantText(copied, "`forced.json` · `Call Tree` · `Full range`", "| Function |", "| `(root)` |", "| · `")
	const linesAboveTheRows = 4
	if got, want := strings.Count(copied, "\n")-linesAboveTheRows, r.currentTable().Outline().Len(); got != want {
		t.Errorf("%d rows were copied, and %d are on screen", got, want)
	}
}

func TestTheCopiedCommandListsAsManyRowsAsTheView(t *testing.T) {
	r := newRig(t)
	r.load(recording)
	r.dragAlong(r.timeline(), 400, 1100, 40)
	for _, title := range []string{"Functions", "Network", "Markers"} {
		r.choose("View", title)
		if title == "Markers" {
			r.tap("Table")
			r.choose("Edit", "Search")
			r.write("name:DOMEvent")
		}
		r.choose("Edit", "Copy View as Command")
		line := fyne.CurrentApp().Clipboard().Content()
		var out bytes.Buffer
		words := strings.Fields(strings.ReplaceAll(line, "'", "")) // A path is quoted on Windows.
		cli.Main(append(words[1:], "--json"), cli.Stdio{Out: &out, Err: &bytes.Buffer{}}, nil)
		var printed []any
		r.must(json.Unmarshal(out.Bytes(), &printed))
		if want := r.profile().ViewTable().Outline().Len(); len(printed) != want {
			t.Errorf("%s prints %d rows, and the view has %d", line, len(printed), want)
		}
	}
}

func TestAPictureThatCannotBeCopiedCanBeSaved(t *testing.T) {
	r := newRig(t)
	r.writeClipboard = func([]byte) error { return errors.New("no display") }
	shown := r.loadCase("forced").Object()
	r.choose("Edit", "Copy View as Picture")
	r.wantText(r.shell.Notice.Text(), "could not be copied: no display")
	r.answer = filepath.Join(t.TempDir(), "view.png")
	r.tap("Save It")
	file, err := os.ReadFile(r.answer)
	r.must(err)
	picture, err := png.Decode(bytes.NewReader(file))
	r.must(err)

	// Fyne's own painter gives the expected pixels. The two differ only in the search box.
	screen := r.window.Canvas().Capture()
	inset, _ := r.window.Canvas().InteractiveArea()
	corner := fyne.CurrentApp().Driver().AbsolutePositionForObject(shown).Add(inset)
	width := int(shown.Size().Width)
	height := int(shown.Size().Height)
	same := 0
	for y := range height {
		for x := range width {
			want := screen.At(x+int(corner.X), y+int(corner.Y))
			if color.RGBAModel.Convert(picture.At(x, y)) == color.RGBAModel.Convert(want) {
				same++
			}
		}
	}
	if same < width*height*98/100 {
		t.Errorf("only %d of %d pixels are those on screen", same, width*height)
	}
}
