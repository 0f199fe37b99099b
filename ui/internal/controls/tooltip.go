package controls

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"tokay/ui/internal/paint"
)

const (
	tooltipWidth   = 560
	tooltipLines   = 16
	tooltipPadding = 7
)

// Tooltip floats over the window's content. A pop-up would take the hover away and swallow a click.
type Tooltip struct {
	// Layer is to be stacked over the content.
	Layer  *fyne.Container
	raster *canvas.Raster
	canvas paint.Canvas
	text   string
	lines  []string
}

// NewTooltip returns a hidden tooltip.
func NewTooltip() *Tooltip {
	t := &Tooltip{}
	t.raster = canvas.NewRaster(t.render)
	t.raster.ScaleMode = canvas.ImageScalePixels
	t.raster.Hide()
	t.Layer = container.NewWithoutLayout(t.raster)
	return t
}

// Text returns what is being shown.
func (t *Tooltip) Text() string { return t.text }

// Show puts a text beside a position on the canvas. An empty text hides the tooltip.
func (t *Tooltip) Show(text string, at fyne.Position) {
	if text == "" {
		t.Hide()
		return
	}
	if text != t.text {
		t.text, t.lines = text, paint.Regular.Wrap(text, tooltipWidth, tooltipLines)
		var width float32
		for _, line := range t.lines {
			width = max(width, min(paint.Regular.Width(line), tooltipWidth))
		}
		height := paint.Regular.LineHeight() * float32(len(t.lines))
		t.raster.Resize(fyne.NewSize(float32(int(width))+2*tooltipPadding+2, height+tooltipPadding))
		t.raster.Show()
		t.raster.Refresh()
		// Fyne does not redraw the window for an object that has been hidden from the start.
		canvas.Refresh(t.Layer)
	}
	room := t.Layer.Size()
	size := t.raster.Size()
	at = at.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(t.Layer))
	x := max(0, min(at.X+12, room.Width-size.Width-4))
	y := at.Y + 18
	if y+size.Height > room.Height {
		y = max(0, at.Y-size.Height-8)
	}
	t.raster.Move(fyne.NewPos(float32(int(x)), float32(int(y))))
}

// Hide takes the tooltip away.
func (t *Tooltip) Hide() {
	if t.text != "" {
		t.text = ""
		t.raster.Hide()
	}
}

func (t *Tooltip) render(width, height int) image.Image {
	c := &t.canvas
	c.Reset(width, height, float32(width)/max(t.raster.Size().Width, 1))
	c.Box(c.Bounds(), 4, c.Control, c.Border)
	line := c.Bounds().Inset(tooltipPadding, tooltipPadding/2)
	line.H = paint.Regular.LineHeight()
	for _, text := range t.lines {
		c.Text(line, text, paint.Regular, c.Palette.Text)
		line.Y += line.H
	}
	return c.Image()
}
