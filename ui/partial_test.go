package ui

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"
	"weak"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/viewstate"
	"tokay/model/export"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/page"
)

// recordingInParts returns the recording's text up to the start of its second process, and the rest.
var recordingInParts = sync.OnceValues(func() (first, rest []byte) {
	packed, _ := os.ReadFile(recording)
	unpacking, _ := gzip.NewReader(bytes.NewReader(packed))
	text, _ := io.ReadAll(unpacking)
	const list = `"processes":[{`
	cut := bytes.Index(text, []byte(list)) + len(list)
	// The spaces fill the buffers that the reader works ahead in.
	return slices.Concat(text[:cut], bytes.Repeat([]byte(" "), 8<<20)), text[cut:]
})

// awaitRows runs the window until the tab on screen has rows.
func (r *rig) awaitRows() {
	for r.profile() == nil || r.profile().Result() == nil || r.profile().Computing() {
		r.step()
	}
}

// openFirstProcess opens the recording through a pipe that stalls after the first process.
func (r *rig) openFirstProcess() (*page.Page, *io.PipeWriter) {
	first, _ := recordingInParts()
	r.timeToJudgeSpeed = time.Millisecond
	reader, writer := io.Pipe()
	r.Cleanup(func() { writer.Close() })
	r.Open(app.ParseInput("-", io.MultiReader(bytes.NewReader(first), reader)))
	r.awaitRows()
	r.timeToJudgeSpeed = time.Hour
	return r.profile(), writer
}

func (r *rig) sendRest(pipe *io.PipeWriter) {
	_, rest := recordingInParts()
	_, err := pipe.Write(rest)
	r.must(err)
	r.must(pipe.Close())
	r.settle()
}

func (r *rig) enabled(label string) bool { return !r.menuItem(label).Disabled }

var needWholeProfile = []string{
	"Export…", "Export Table as CSV…", "Save Workspace", "Compare…", "Add a Note…",
	"Copy View as Markdown", "Copy View as Picture", "Copy View as Command",
}

func TestTheFirstProcessShowsEarlyAndItsViewSurvives(t *testing.T) {
	r := newRig(t)
	r.options.NoSymbols = true // New names would regroup the rows.
	p, pipe := r.openFirstProcess()
	r.wantText(p.Headline(), "only the first process", "still being read")
	for _, label := range needWholeProfile {
		if r.enabled(label) {
			t.Errorf("%q is offered for a part of the profile", label)
		}
	}
	err := p.Document().Export(t.Context(), filepath.Join(t.TempDir(), "part.json"), export.Options{})
	if err == nil || p.Findings().Report != nil {
		t.Errorf("a part was exported (%v) or judged (%v)", err, p.Findings().Report)
	}

	p.ShowView(viewstate.Findings)
	r.awaitRows()
	p.ShowView(viewstate.Inverted)
	r.awaitRows()
	list := r.currentTable()
	list.Select(1)
	list.Toggle()
	list.Select(0)
	state, threads := p.State(), len(p.Document().Profile.Threads)
	weights := func() (column []string) {
		for _, row := range allRows(list) {
			column = append(column, row[columnOf(list, "Samples")])
		}
		return column
	}
	before := weights()

	r.sendRest(pipe)
	if r.profile() != p || p.IsPartial() || len(p.Document().Profile.Threads) <= threads {
		t.Fatalf("the page has %d threads, and had %d", len(p.Document().Profile.Threads), threads)
	}
	if !reflect.DeepEqual(p.State(), state) || r.currentTable() != list || !slices.Equal(weights(), before) {
		t.Errorf("the view was %+v with %v, and is %+v with %v", state, before, p.State(), weights())
	}
	for _, label := range needWholeProfile {
		if !r.enabled(label) {
			t.Errorf("%q is not offered for the whole profile", label)
		}
	}
	r.choose("View", "Back")
	if p.State().View != viewstate.Findings || p.Findings().Report == nil {
		t.Errorf("Back leads to %s, and the findings are %v", p.State().View, p.Findings().Report)
	}
}

func TestAnUntouchedFirstProcessGivesWayToTheUsualFirstScreen(t *testing.T) {
	r := newRig(t)
	r.options.NoSymbols = true
	p, pipe := r.openFirstProcess()
	r.sendRest(pipe)
	rows := allRows(r.currentTable())
	usual := r.load(recording)
	if !slices.Equal(p.ShownThreads(), usual.ShownThreads()) || p.Headline() != usual.Headline() {
		t.Errorf("the page shows %v and says %q, not %v and %q", p.ShownThreads(), p.Headline(), usual.ShownThreads(), usual.Headline())
	}
	if !reflect.DeepEqual(rows, allRows(r.currentTable())) {
		t.Error("the rows differ from those of the usual first screen")
	}
}

func TestTheFirstProcessGoesWithItsReading(t *testing.T) {
	r := newRig(t)
	_, pipe := r.openFirstProcess()
	r.must(pipe.Close())
	r.settle()
	r.wantText(r.shell.Notice.Text(), "cut off")
	if len(r.shell.Pages()) > 0 {
		t.Error("a part of a damaged file stays open")
	}

	p, _ := r.openFirstProcess()
	p.Activity().Cancel()
	r.press(fyne.KeyEscape) // This settles, and so ends only if the reading has.
	if len(r.shell.Pages()) > 0 {
		t.Error("the tab stays after its reading was cancelled")
	}
}

func TestTheFirstProcessOfAQuickFileIsNotShown(t *testing.T) {
	for share, want := range map[float64]bool{0: true, 0.02: true, 0.3: false, 1: false} {
		if restTakesLong(100*time.Millisecond, share) != want {
			t.Errorf("with %v read in 100 ms, the answer is not %v", share, want)
		}
	}
}

func TestTheFirstProcessTakesNoNotes(t *testing.T) {
	r := newRig(t)
	p, pipe := r.openFirstProcess()
	p.Notebook().TogglePanel()
	mayAdd := func() bool {
		isUsable := func(button *controls.Button) bool { return button.Text == "Add" && !button.Disabled }
		return slices.ContainsFunc(onScreen[*controls.Button](r), isUsable)
	}
	if mayAdd() {
		t.Error("a note can be added to a part, which can neither save it nor keep it if the reading fails")
	}
	r.sendRest(pipe)
	if !mayAdd() {
		t.Error("no note can be added to the whole")
	}
}

func TestADialogGoesWithTheFirstProcess(t *testing.T) {
	r := newRig(t)
	_, pipe := r.openFirstProcess()
	r.timeline().OnClick(controls.Press{X: 20, Y: 8})
	r.wantText(r.labelText(), "Tracks")
	r.must(pipe.Close())
	r.settle()
	if r.shell.Overlays.Covered() {
		t.Error("the list of tracks has outlived its page")
	}
}

func TestANoteIsStillBeingWrittenAfterAnotherTabHasClosed(t *testing.T) {
	r := newRig(t)
	other := r.loadCase("dwarf4")
	p := r.loadPage()
	r.write("nHalf a")
	r.shell.Remove(other)
	r.write(" thought")
	r.press(fyne.KeyReturn)
	if notes := p.Notes(); len(notes) != 1 || notes[0].Title != "Half a thought" {
		t.Errorf("the notes are %+v", notes)
	}
}

func TestTypingGoesOnInAViewThatTheWholeProfileRenews(t *testing.T) {
	r := newRig(t)
	r.options.NoSymbols = true
	p, pipe := r.openFirstProcess()
	p.ShowView(viewstate.Markers)
	p.FocusSearch()
	r.window.Canvas().Focused().TypedRune('D')
	r.sendRest(pipe)
	r.write("OM")
	box := onScreen[*controls.Entry](r)[0]
	if box.Text != "DOM" || r.window.Canvas().Focused() != fyne.Focusable(box) {
		t.Errorf("the search box holds %q, or has lost the keyboard", box.Text)
	}
}

func TestTheFirstProcessLeavesMemoryOnceTheWholeHasCome(t *testing.T) {
	for _, isUsed := range []bool{false, true} {
		r := newRig(t)
		r.options.NoSymbols = true
		p, pipe := r.openFirstProcess()
		part := weak.Make(p.Document().Profile)
		if isUsed {
			p.ShowView(viewstate.Markers)
			r.awaitRows()
		}
		r.sendRest(pipe)
		// A view with nodes keeps its last result until it is shown again.
		r.choose("View", "Call Tree")
		if isKept(part) {
			t.Errorf("the part is still in memory; the page was used: %v", isUsed)
		}
	}
}
