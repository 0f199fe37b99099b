package network

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/model/analysis/marker"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/widgets"
)

// detailsHeight is the height of the details until the user changes it.
const detailsHeight = 150

// detailsPanel describes the selected request. It lies under the table, because the columns need the whole width.
type detailsPanel struct {
	box     *fyne.Container
	owner   *networkView
	summary *widgets.SidePanel
	facts   *controls.Sheet
	phases  *controls.Sheet
	// shown is the marker of the request that the sheets were last rewound for.
	shown marker.Marker
}

func newDetailsPanel(owner *networkView) *detailsPanel {
	factory := owner.host.Controls()
	d := &detailsPanel{owner: owner}
	d.summary = factory.SidePanel(d.composeSummary,
		factory.Button("Select Range", "Select this request's range in the timeline (Enter)", owner.markSelectedRange),
		factory.Button("Copy URL", "", owner.copyURL),
		factory.Button("Close", "Close the details", owner.clearSelection),
	)
	d.facts = factory.Sheet(d.composeFacts)
	d.phases = factory.Sheet(d.composePhases)
	d.box = controls.On(controls.Sidebar, container.New(sideBySide{}, d.summary.Box, d.facts, d.phases))
	return d
}

// sideBySide gives objects equal widths. Unlike Fyne's grid it keeps to whole units, between which text loses pixels.
type sideBySide struct{}

func (sideBySide) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (sideBySide) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := float32(int(size.Width) / len(objects))
	for i, object := range objects {
		object.Move(fyne.NewPos(float32(i)*width, 0))
		object.Resize(fyne.NewSize(width, size.Height))
	}
}

func (d *detailsPanel) update() {
	request := d.owner.selected()
	if request == nil || request.Marker == d.shown {
		return
	}
	d.shown = request.Marker
	d.summary.Sheet.Rewind()
	d.facts.Rewind()
	d.phases.Rewind()
}

func (d *detailsPanel) text() string {
	return d.summary.Sheet.Text() + d.facts.Text() + d.phases.Text()
}

func (d *detailsPanel) composeSummary(page *controls.Page) {
	request := d.owner.selected()
	if request == nil {
		return
	}
	page.Paragraph(request.URL, paint.Bold, page.Text)
	page.Note(cells.MarkerTime(d.owner.profile, request.Marker))
	page.Paragraph(request.Notice(), paint.Regular, cells.Ink(page.Palette, request.Tone))
}

func (d *detailsPanel) composeFacts(page *controls.Page) {
	request := d.owner.selected()
	if request == nil {
		return
	}
	for _, fact := range request.Facts(d.owner.profile) {
		page.Fact(fact.Label, fact.Value)
	}
}

func (d *detailsPanel) composePhases(page *controls.Page) {
	request := d.owner.selected()
	if request == nil {
		return
	}
	page.Empty = "No phases were recorded for this request."
	cells.Phases(page, request.Marker, d.owner.index.Phases(request.Marker))
}
