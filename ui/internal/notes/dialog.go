package notes

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/internal/app/workspace"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/widgets"
)

// AskToAdd asks for a note on the view that is on screen.
func (n *Notes) AskToAdd() {
	n.showDialog(noteForm{
		heading: "Add a Note to This View",
		action:  "Add",
		note:    workspace.Note{View: n.presentView()},
		done:    n.add,
	})
}

func (n *Notes) askToEdit(index int) {
	n.showDialog(noteForm{
		heading:      "Edit the Note",
		action:       "Change",
		note:         n.list[index],
		offersToMove: true,
		done:         func(note workspace.Note) { n.replace(index, note) },
	})
}

// noteForm is what the dialog for a note asks.
type noteForm struct {
	heading string
	action  string
	note    workspace.Note
	// offersToMove adds a check box that gives the note the view which is on screen.
	offersToMove bool
	// problem says why the last answer was refused, or is empty.
	problem string
	done    func(workspace.Note)
}

func (n *Notes) showDialog(asked noteForm) {
	const textRows = 6
	overlays := n.host.Overlays()
	suggestion := n.suggestTitle()
	title := overlays.Entry(suggestion, asked.note.Title)
	text := overlays.Entry("What is wrong here, and what to do about it", asked.note.Text)
	text.MultiLine = true
	text.Wrapping = fyne.TextWrapWord
	text.Scroll = fyne.ScrollVerticalOnly
	text.LeavesOnTab = true
	text.SetMinRowsVisible(textRows)
	handleInDialog := text.OnKey
	text.OnKey = func(key fyne.KeyName) bool {
		startsLine := key != fyne.KeyEscape && controls.Modifiers()&fyne.KeyModifierShift != 0
		return !startsLine && handleInDialog(key)
	}
	move := overlays.Check("Move the note to the view on screen", nil)

	form := overlays.NewForm()
	form.Add("Title", title)
	form.Add("Text", text)
	form.AddHint(cmp.Or(asked.problem, "Shift+Enter starts a new line."))
	if asked.offersToMove {
		form.Add("", move)
	}
	accept := func() {
		asked.note.Title = cmp.Or(strings.TrimSpace(title.Text), suggestion)
		asked.note.Text = strings.TrimSpace(text.Text)
		if move.Checked {
			asked.note.View = n.presentView()
		}
		if err := asked.note.Check(); err != nil {
			asked.problem = report.Sentence(err)
			n.showDialog(asked)
			return
		}
		asked.done(asked.note)
	}
	overlays.ShowDialog(asked.heading, fyne.NewSize(560, 0), form.Box, widgets.Choice{Label: asked.action, Do: accept})
	n.host.Controls().Canvas.Focus(title)
}

// presentView keeps the selected row even if the user did not pick it, since the note may well be about it.
func (n *Notes) presentView() viewstate.Saved {
	state := n.host.State()
	state.Selection.Picked = state.Selection.Anchored
	return state.Save(n.host.Snapshot().Profile)
}

// suggestTitle names the selected function, or else the view.
func (n *Notes) suggestTitle() string {
	const longest = 80
	spec := n.host.ViewSpec()
	function := n.host.Result().Function()
	if !spec.HasNodes || function == nil {
		return spec.Title
	}
	return shortened(function.DisplayName(), longest)
}
