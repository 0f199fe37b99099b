package codepanel

import (
	"fyne.io/fyne/v2"
)

// sourceShare is the part of the width that the source has beside the assembly, which has more columns.
const sourceShare = 0.42

// besideLayout lays out the source, a dividing line and the assembly. Without the line, each fills the panel.
type besideLayout struct{}

func (besideLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (besideLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	source, divider, assembly := objects[0], objects[1], objects[2]
	place := func(object fyne.CanvasObject, left, right float32) {
		object.Move(fyne.NewPos(left, 0))
		object.Resize(fyne.NewSize(right-left, size.Height))
	}
	if !divider.Visible() {
		place(source, 0, size.Width)
		place(assembly, 0, size.Width)
		return
	}
	middle := float32(int(size.Width * sourceShare))
	place(source, 0, middle)
	place(divider, middle, middle+1)
	place(assembly, middle+1, size.Width)
}
