package widgets

import (
	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
)

// SidebarWidth is the width of a sidebar until the user changes it.
const SidebarWidth = 312

// SidePanel is a sheet of details with buttons under it.
type SidePanel struct {
	// Box is the whole panel, for its owner's layout.
	Box     *fyne.Container
	Sheet   *controls.Sheet
	Buttons *fyne.Container

	column *fyne.Container
}

// SidePanel returns a panel that asks compose for its content whenever it is painted.
func (f *Factory) SidePanel(compose func(*controls.Page), buttons ...fyne.CanvasObject) *SidePanel {
	panel := &SidePanel{Sheet: f.Sheet(compose), Buttons: controls.Flow(buttons...)}
	panel.column = controls.Column(panel.Sheet, panel.Sheet, panel.Buttons)
	panel.Box = controls.On(controls.Sidebar, panel.column)
	return panel
}

// Refresh follows a change of the content, or of which buttons are shown.
func (p *SidePanel) Refresh() {
	controls.Relayout(p.column)
	controls.Relayout(p.Buttons)
	p.Sheet.Refresh()
}
