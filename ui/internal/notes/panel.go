package notes

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/internal/app/workspace"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/widgets"
)

const panelWidth = 260

// panel lists the notes, with the whole text of the chosen one.
type panel struct {
	notes  *Notes
	side   *widgets.SidePanel
	box    *fyne.Container
	split  *controls.Split
	add    *controls.Button
	edit   *controls.Button
	delete *controls.Button
	save   *controls.Button
}

func newPanel(n *Notes) *panel {
	factory := n.host.Controls()
	p := &panel{notes: n}
	p.add = factory.Button("Add", "Add a note to the view on screen (N)", n.AskToAdd)
	p.edit = factory.Button("Edit", "Edit the highlighted note", func() { n.askToEdit(n.chosen) })
	p.delete = factory.Button("Delete", "Delete the highlighted note", func() { n.askToDelete(n.chosen) })
	p.save = factory.Button("Save", "Save the notes in a workspace (Ctrl+S)", func() { n.OnSave() }).Primary()
	p.side = factory.SidePanel(p.compose, p.add, p.edit, p.delete, p.save)

	title := controls.NewLabel(factory.Host, titleSpans)
	hide := factory.IconButton(paint.Cross, "Hide the notes (Shift+N)", n.TogglePanel)
	header := controls.On(controls.Sidebar, controls.Row(30, title, title, hide))
	p.box = controls.Column(p.side.Box, header, controls.Rule(), p.side.Box)
	return p
}

func (p *panel) beside(content fyne.CanvasObject) fyne.CanvasObject {
	p.split = p.notes.host.Controls().Split("notes", controls.Right, panelWidth, p.box, content)
	p.split.ShowPanel(false)
	return p.split.Container
}

func titleSpans(*theme.Palette) []paint.Span {
	return []paint.Span{{Text: "Notes", Font: paint.Bold}}
}

func (p *panel) update() {
	if !p.box.Visible() {
		return
	}
	hasChosen := p.notes.chosen != none
	p.add.SetEnabled(!p.notes.host.IsPartial())
	p.edit.SetEnabled(hasChosen)
	p.delete.SetEnabled(hasChosen)
	p.save.SetEnabled(p.notes.unsaved)
	p.side.Refresh()
}

func (p *panel) compose(page *controls.Page) {
	n := p.notes
	page.Empty = "Press N to add a note\nto the view on screen."
	profile := n.host.Snapshot().Profile
	for index, note := range n.list {
		isChosen := index == n.chosen
		page.Heading(fmt.Sprint("Note ", index+1))
		title := paint.Span{Text: titleOf(note), Font: paint.Bold, Ink: page.AccentText}
		page.Line(controls.Line{
			Fields: []controls.Field{{Spans: []paint.Span{title}}},
			Marked: isChosen,
			OnTap:  func() { n.goTo(index) },
		})
		page.Paragraph(timeOf(note, profile), paint.Small, page.Dim)
		if !isChosen {
			page.Note(summaryOf(note))
			continue
		}
		composeText(page, note)
		if n.problem != "" {
			page.Callout(n.problem)
		}
	}
}

// composeText adds each line by itself, because a sheet cuts a long paragraph short.
func composeText(page *controls.Page, note workspace.Note) {
	const mostLines = 2000
	for paragraph := range strings.Lines(note.Text) {
		for _, line := range paint.Regular.Wrap(strings.TrimRight(paragraph, "\r\n"), page.Width(), mostLines) {
			page.Paragraph(line, paint.Regular, page.Text)
		}
	}
}
