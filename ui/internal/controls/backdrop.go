package controls

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"tokay/ui/internal/theme"
)

// backdrop is a plain fill that follows the theme.
type backdrop struct {
	widget.BaseWidget
	fill *canvas.Rectangle
	ink  func(*theme.Palette) color.NRGBA
}

func newBackdrop(ink func(*theme.Palette) color.NRGBA) *backdrop {
	b := &backdrop{fill: canvas.NewRectangle(ink(theme.Current())), ink: ink}
	b.ExtendBaseWidget(b)
	return b
}

func (b *backdrop) CreateRenderer() fyne.WidgetRenderer {
	return backdropRenderer{widget.NewSimpleRenderer(b.fill), b}
}

type backdropRenderer struct {
	fyne.WidgetRenderer
	owner *backdrop
}

func (r backdropRenderer) Refresh() {
	r.owner.fill.FillColor = r.owner.ink(theme.Current())
	r.WidgetRenderer.Refresh()
}

// On puts an object on a background.
func On(ink func(*theme.Palette) color.NRGBA, object fyne.CanvasObject) *fyne.Container {
	return container.NewStack(newBackdrop(ink), object)
}

// Rule returns a thin line for a Column.
func Rule() fyne.CanvasObject {
	return newBackdrop(func(p *theme.Palette) color.NRGBA { return p.Line })
}

// Backgrounds for On.
var (
	Content = func(p *theme.Palette) color.NRGBA { return p.Content }
	Sidebar = func(p *theme.Palette) color.NRGBA { return p.Sidebar }
	Notice  = func(p *theme.Palette) color.NRGBA { return p.Notice }
)

// AtLeast returns an unseen object that holds some room.
func AtLeast(width, height float32) fyne.CanvasObject {
	room := canvas.NewRectangle(color.Transparent)
	room.SetMinSize(fyne.NewSize(width, height))
	return room
}
