package controls

import (
	"image"
	"image/draw"
	"math"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/paint"
)

// Picture paints an object and the controls in it afresh, with some pixels for each unit. It does not read
// the screen, since some OpenGL drivers give back only black, and a menu may lie over the object.
func Picture(object fyne.CanvasObject, scale float32) *image.RGBA {
	area := paint.Rect{W: object.Size().Width, H: object.Size().Height}
	size := inPixels(area, scale).Size()
	var canvas paint.Canvas
	canvas.Reset(size.X, size.Y, scale)
	canvas.Fill(area, canvas.Chrome)
	paintInto(&canvas, object, area)
	return canvas.Image()
}

// renderer is a Surface, or any control that is made from one.
type renderer interface {
	Render(width, height int) image.Image
}

func paintInto(canvas *paint.Canvas, object fyne.CanvasObject, area paint.Rect) {
	pixels := inPixels(area, canvas.Scale)
	if !object.Visible() || pixels.Empty() {
		return
	}
	switch object := object.(type) {
	case *fyne.Container:
		for _, child := range object.Objects {
			at := child.Position()
			size := child.Size()
			paintInto(canvas, child, paint.Rect{X: area.X + at.X, Y: area.Y + at.Y, W: size.Width, H: size.Height})
		}
	case *backdrop:
		canvas.Fill(area, object.ink(canvas.Palette))
	case *Entry:
		canvas.Box(area, 4, canvas.Control, canvas.Line)
		canvas.Text(area.Inset(8, 0), object.Text, paint.Regular, canvas.Palette.Text)
	case renderer:
		draw.Draw(canvas.Image(), pixels, object.Render(pixels.Dx(), pixels.Dy()), image.Point{}, draw.Over)
	}
}

func inPixels(area paint.Rect, scale float32) image.Rectangle {
	pixel := func(units float32) int { return int(math.Round(float64(units * scale))) }
	return image.Rect(pixel(area.X), pixel(area.Y), pixel(area.Right()), pixel(area.Bottom()))
}
