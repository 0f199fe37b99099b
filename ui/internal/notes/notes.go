// Package notes holds the notes of one profile, and shows them in a panel beside the page and in a strip
// under the timeline. It is a part of the page, and reaches the page only through its Host.
//
// It reads and writes no file. The window saves the notes as a part of a workspace.
package notes

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/internal/app/viewstate"
	"tokay/internal/app/workspace"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/task"
	"tokay/ui/internal/view"
	"tokay/ui/internal/widgets"
)

// none stands for no note.
const none = -1

// Host is what the notes need of the page.
type Host interface {
	view.Host
	// GoTo shows a whole state, as a step that Back undoes.
	GoTo(viewstate.State)
	ViewSpec() view.Spec
	// IsPartial reports whether only the first process has been read. It takes no notes, since the rest may fail.
	IsPartial() bool
	// TimelineAxis says where the timeline shows each time. The strip of notes is as wide as the timeline.
	TimelineAxis() paint.Axis
}

// Notes are those of one page.
type Notes struct {
	// OnSave is called when the user asks for the notes to be saved.
	OnSave func()

	host Host
	// list is replaced and never changed, so it is safe to hand out. saved is the list that is on disk.
	list    []workspace.Note
	saved   []workspace.Note
	unsaved bool
	// chosen is the note that the user last went to or wrote, or none.
	chosen int
	// problem says why the chosen note's view cannot be shown, or is empty.
	problem   string
	restoring *task.Task

	panel *panel
	strip *strip
}

// New returns a page's notes, of which there are none yet. It calls relayout when the strip appears or goes.
func New(host Host, relayout func()) *Notes {
	n := &Notes{host: host, chosen: none, restoring: host.Task("Finding the note's view")}
	n.panel = newPanel(n)
	n.strip = newStrip(n, relayout)
	return n
}

// Strip returns the strip, which must have the timeline's width. It is hidden while there are no notes.
func (n *Notes) Strip() fyne.CanvasObject { return n.strip.surface }

// Beside returns some content with the panel at its right. Call it once, before anything else is shown.
func (n *Notes) Beside(content fyne.CanvasObject) fyne.CanvasObject { return n.panel.beside(content) }

// List returns the notes, oldest first. It is safe to give to a worker.
func (n *Notes) List() []workspace.Note { return n.list }

// Load shows the notes of a workspace that has just been opened.
func (n *Notes) Load(list []workspace.Note) {
	n.saved = list
	n.setList(list)
	n.ShowPanel(len(list) > 0)
}

// MarkSaved records that a list, which List returned earlier, has reached the disk.
func (n *Notes) MarkSaved(list []workspace.Note) {
	n.saved = list
	n.setList(n.list)
}

// Unsaved reports whether closing the page would lose a change to its notes.
func (n *Notes) Unsaved() bool { return n.unsaved }

func (n *Notes) setList(list []workspace.Note) {
	n.list = list
	n.unsaved = len(list)+len(n.saved) > 0 && !reflect.DeepEqual(list, n.saved)
	n.Update()
	n.host.UpdateWindow()
}

// Update repaints the notes, as after a change of the timeline's zoom.
func (n *Notes) Update() {
	n.strip.update()
	n.panel.update()
}

// PanelShown reports whether the panel is on screen.
func (n *Notes) PanelShown() bool { return n.panel.box.Visible() }

// ShowPanel shows or hides the panel.
func (n *Notes) ShowPanel(shown bool) {
	n.panel.split.ShowPanel(shown)
	n.Update()
	n.host.UpdateWindow()
}

// TogglePanel shows the panel and gives it the keyboard, or else hides it.
func (n *Notes) TogglePanel() {
	n.ShowPanel(!n.PanelShown())
	if n.PanelShown() {
		n.panel.side.Sheet.Focus()
	} else {
		n.host.Controls().Canvas.Unfocus()
	}
}

func (n *Notes) choose(index int) {
	n.chosen = index
	n.problem = ""
	n.restoring.Stop()
}

// goTo shows a note's view. The panel takes room from that, so it opens only if there is a text to read.
func (n *Notes) goTo(index int) {
	n.choose(index)
	n.ShowPanel(n.PanelShown() || n.list[index].Text != "")
	saved := n.list[index].View
	analyzer := n.host.Snapshot().Analyzer
	n.restoring.Start(func(ctx context.Context) (func(), error) {
		state, err := workspace.RestoreIn(ctx, saved, analyzer)
		if !workspace.IsMisfit(err) {
			return func() { n.host.GoTo(state) }, err
		}
		return func() {
			n.problem = fmt.Sprintf("This note's view does not fit the profile: %v.", err)
			n.ShowPanel(true)
		}, nil
	})
}

func (n *Notes) add(note workspace.Note) {
	n.choose(len(n.list))
	n.setList(append(slices.Clip(n.list), note))
	n.host.Announce("Added the note. Ctrl+S saves it in a workspace")
}

func (n *Notes) replace(index int, note workspace.Note) {
	list := slices.Clone(n.list)
	list[index] = note
	n.choose(index)
	n.setList(list)
}

func (n *Notes) askToDelete(index int) {
	remove := func() {
		n.choose(none)
		n.setList(slices.Delete(slices.Clone(n.list), index, index+1))
	}
	n.host.Overlays().Confirm("Delete the note?", titleOf(n.list[index]), widgets.Choice{Label: "Delete", Do: remove})
}
