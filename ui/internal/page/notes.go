package page

import (
	"reflect"

	"fyne.io/fyne/v2"

	"tokay/internal/app/findings"
	"tokay/internal/app/viewstate"
	"tokay/internal/app/workspace"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/notes"
)

// NoteCommands add a note, and show the list of notes.
func NoteCommands() []command.For[*Page] {
	isWhole := func(p *Page) bool { return !p.IsPartial() }
	return []command.For[*Page]{
		{Label: "Add a Note…", Letter: 'n', When: isWhole, Run: func(p *Page) { p.notes.AskToAdd() }},
		{
			Label:   "Show the Notes",
			Letter:  'N',
			Run:     func(p *Page) { p.notes.TogglePanel() },
			Checked: func(p *Page) bool { return p.notes.PanelShown() },
		},
	}
}

// addNotes puts the strip of notes at the top of the column under the timeline, and their panel beside the page.
func (p *Page) addNotes(body fyne.CanvasObject, lower *fyne.Container) fyne.CanvasObject {
	p.notes = notes.New(p, func() { controls.Relayout(lower) })
	lower.Objects = append([]fyne.CanvasObject{p.notes.Strip()}, lower.Objects...)
	return p.notes.Beside(body)
}

// Notes returns the page's notes, which are safe to give to a worker.
func (p *Page) Notes() []workspace.Note { return p.notes.List() }

// Notebook returns the part of the page that holds the notes.
func (p *Page) Notebook() *notes.Notes { return p.notes }

// StartAt makes a page open in a stored state. Call it before Start. Back then leads to the usual first
// screen. It reports whether the two differ.
func (p *Page) StartAt(state viewstate.State) bool {
	state = p.withKnownView(state)
	profile := p.doc.Profile
	if reflect.DeepEqual(state.Save(profile), p.state.Save(profile)) {
		return false
	}
	p.history.Leave(p.state)
	p.state = state
	return true
}

// GoTo implements notes.Host.
func (p *Page) GoTo(state viewstate.State) {
	p.history.Leave(p.state)
	p.restore(p.withKnownView(state))
	p.timeline.Reveal(state.Filters.Threads...)
}

// withKnownView replaces a view that only another release has, or that has nothing to show for this profile.
func (p *Page) withKnownView(state viewstate.State) viewstate.State {
	if !p.Offers(state.View) {
		state.View = findings.MainView(p.contents)
	}
	return state
}

// Reassure says something in a banner that goes when the user moves on.
func (p *Page) Reassure(text string) { p.banners.answer.ShowGoodNews(text) }
