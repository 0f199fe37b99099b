package controls

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// line lays objects out in a row or a column. One of them may take the spare room.
type line struct {
	vertical    bool
	gap, margin float32
	height      float32 // of a row
	stretching  fyne.CanvasObject
}

// Column stacks objects without gaps, and gives the spare height to one of them.
func Column(stretching fyne.CanvasObject, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(&line{vertical: true, stretching: stretching}, objects...)
}

// Row lines objects up in a height, and gives the spare width to one of them, if any.
func Row(height float32, stretching fyne.CanvasObject, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(&line{gap: 6, margin: 10, height: height, stretching: stretching}, objects...)
}

func (l *line) along(size fyne.Size) float32 {
	if l.vertical {
		return size.Height
	}
	return size.Width
}

func (l *line) length(objects []fyne.CanvasObject) float32 {
	length := 2*l.margin - l.gap
	for _, object := range objects {
		if object.Visible() {
			length += l.along(object.MinSize()) + l.gap
		}
	}
	return length
}

// MinSize asks for no width, so that no row can force the window wider than the screen.
func (l *line) MinSize(objects []fyne.CanvasObject) fyne.Size {
	if l.vertical {
		return fyne.NewSize(0, l.length(objects))
	}
	return fyne.NewSize(0, l.height)
}

func (l *line) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	at := l.margin
	spare := l.along(size) - l.length(objects)
	gap := l.gap
	// A row that is too long gives up its gaps before its last object is cut.
	if spare < 0 {
		gap = max(0, gap+spare/float32(max(1, countVisible(objects)-1)))
		spare = 0
	}
	for _, object := range objects {
		if !object.Visible() {
			continue
		}
		wanted := object.MinSize()
		extent := l.along(wanted)
		if object == l.stretching {
			extent += spare
		}
		if l.vertical {
			place(object, 0, at, size.Width, extent)
		} else {
			place(object, at, (size.Height-wanted.Height)/2, extent, wanted.Height)
		}
		at += extent + gap
	}
}

func countVisible(objects []fyne.CanvasObject) int {
	count := 0
	for _, object := range objects {
		if object.Visible() {
			count++
		}
	}
	return count
}

// halves is Fyne's grid of two columns, with its objects on whole units.
type halves struct{ grid fyne.Layout }

// SideBySide gives each of two objects half of the width.
func SideBySide(left, right fyne.CanvasObject) *fyne.Container {
	return container.New(halves{layout.NewGridLayoutWithColumns(2)}, left, right)
}

func (h halves) MinSize(objects []fyne.CanvasObject) fyne.Size { return h.grid.MinSize(objects) }

func (halves) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const gap = 2
	width := (size.Width - gap) / 2
	for i, object := range objects {
		place(object, float32(i)*(width+gap), 0, width, size.Height)
	}
}

// place snaps to whole units, since a painted surface blurs between pixels.
func place(object fyne.CanvasObject, x, y, width, height float32) {
	whole := func(value float32) float32 { return float32(int(value + 0.5)) }
	object.Move(fyne.NewPos(whole(x), whole(y)))
	object.Resize(fyne.NewSize(whole(x+width)-whole(x), whole(y+height)-whole(y)))
}

// Relayout places a container's objects again. Its Refresh would also repaint each of them.
func Relayout(c *fyne.Container) {
	c.Layout.Layout(c.Objects, c.Size())
	canvas.Refresh(c)
}

// SetShown shows or hides an object, and reports whether that changed anything.
func SetShown(object fyne.CanvasObject, shown bool) bool {
	if object.Visible() == shown {
		return false
	}
	if shown {
		object.Show()
	} else {
		object.Hide()
	}
	return true
}

// fixedWidth gives an object a width of our choosing.
type fixedWidth float32

// Wide returns an object at a fixed width.
func Wide(width float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(fixedWidth(width), object)
}

func (w fixedWidth) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(float32(w), objects[0].MinSize().Height)
}

func (w fixedWidth) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

// flow lays buttons out in rows that wrap.
type flow struct{ width float32 }

const flowGap, flowMargin = 5, 10

// Flow returns a container whose objects wrap into as many rows as they need.
func Flow(objects ...fyne.CanvasObject) *fyne.Container { return container.New(&flow{}, objects...) }

func (f *flow) arrange(objects []fyne.CanvasObject, put func(fyne.CanvasObject, fyne.Position)) (height float32) {
	at := fyne.NewPos(flowMargin, flowMargin/2+1)
	for _, object := range objects {
		if !object.Visible() {
			continue
		}
		width := object.MinSize().Width
		if at.X > flowMargin && f.width > 0 && at.X+width > f.width-flowMargin {
			at = fyne.NewPos(flowMargin, at.Y+ButtonHeight+flowGap)
		}
		put(object, at)
		at.X, height = at.X+width+flowGap, at.Y+ButtonHeight+flowMargin/2+1
	}
	return height
}

func (f *flow) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, f.arrange(objects, func(fyne.CanvasObject, fyne.Position) {}))
}

func (f *flow) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	f.width = size.Width
	f.arrange(objects, func(object fyne.CanvasObject, at fyne.Position) {
		place(object, at.X, at.Y, object.MinSize().Width, ButtonHeight)
	})
}
