package ui

import (
	"image"
	"path/filepath"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"tokay/app"
	"tokay/assets"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/theme"
)

// welcomePage is shown while no profile is open.
type welcomePage struct {
	*shell.Scope
	window  *Window
	content fyne.CanvasObject
	guide   *controls.Sheet
}

func newWelcomePage(w *Window) *welcomePage {
	p := &welcomePage{Scope: w.shell.NewScope(), window: w}
	factory := p.Controls()
	p.guide = factory.Sheet(p.compose)
	dropTarget := controls.NewSurface(factory.Host, paintDropTarget)
	dropTarget.Min = fyne.NewSize(0, 190)
	buttons := controls.Row(40, nil,
		controls.AtLeast(0, 0),
		factory.Button("Open a Profile…", "", w.askToOpen).Primary(),
		factory.Button("Try the Demo", "", w.openDemo),
		factory.Button("Record Firefox…", "", w.askToRecord),
	)
	column := controls.Wide(660, controls.Column(p.guide, dropTarget, buttons, p.guide))
	p.content = controls.On(controls.Content, container.NewHBox(layout.NewSpacer(), column, layout.NewSpacer()))
	return p
}

const logoSize = 96

// logo has twice the size at which it is shown, so that it is sharp on a dense screen.
var logo = sync.OnceValue(func() image.Image {
	return paint.Scaled(paint.DecodePicture(assets.Icon), 2*logoSize, 2*logoSize)
})

func paintDropTarget(canvas *paint.Canvas) {
	all := canvas.Bounds()
	box := paint.Rect{X: 14, Y: 34, W: all.W - 28, H: all.H - 42}
	fill := theme.Mix(canvas.Content, canvas.AccentText, 0.05)
	border := theme.Mix(canvas.Content, canvas.AccentText, 0.45)
	canvas.Box(box, 10, fill, border)
	canvas.Picture(paint.Rect{X: box.X + 26, Y: box.Y + 26, W: logoSize, H: logoSize}, logo())

	line := paint.Rect{X: box.X + 146, Y: box.Y + 28, W: box.W - 160, H: 36}
	canvas.Text(line, "Tokay", paint.Display, canvas.Palette.Text)
	line.Y = line.Bottom() + 6
	line.H = 22
	canvas.Text(line, "Drop a profile from Firefox, Chrome or perf here.", paint.Title, canvas.AccentText)
	line.Y = line.Bottom()
	canvas.Text(line, "Then drop its source maps, symbols or binaries, and names arrive.", paint.Regular, canvas.Dim)
}

func (p *welcomePage) compose(page *controls.Page) {
	const mostRecent = 6
	recent := p.window.shell.Settings().Recent
	if len(recent) > 0 {
		page.Heading("Recent")
	}
	for _, path := range recent[:min(len(recent), mostRecent)] {
		page.Line(controls.Line{
			OnTap: func() { p.window.Open(app.ParseInput(path, nil)) },
			Fields: []controls.Field{
				{Spans: paint.Inked(filepath.Base(path), page.AccentText), Width: 270},
				{Spans: paint.Inked(filepath.Dir(path), page.Dim)},
			},
		})
	}
	page.Heading("How to record a profile")
	page.Fact("Firefox", "Choose Record Firefox, and close it when you are done. In a Firefox that is already open, "+
		"press Ctrl+Shift+1 to start and Ctrl+Shift+2 to capture, and save the profile.")
	page.Fact("Chrome", "Record in the Performance panel of DevTools, and save the trace.")
	page.Fact("Node.js", "Run “node --cpu-prof app.js”.")
	page.Fact("Linux's perf", "Run “perf record -e cpu-clock --call-graph dwarf PROGRAM”. "+
		"To see its waits too, add “--switch-events -e context-switches/period=1/”.")
	page.Fact("Other profilers", "Open a file of samply, pprof, simpleperf or speedscope, or folded stacks.")
}

func (p *welcomePage) Title() string             { return "" }
func (p *welcomePage) Subtitle() string          { return "" }
func (p *welcomePage) Summary() string           { return "Nothing leaves this computer unless you ask." }
func (p *welcomePage) Activity() shell.Activity  { return shell.Activity{} }
func (p *welcomePage) Object() fyne.CanvasObject { return p.content }

// Focus is called when the page comes back to the screen, by when the recent files have changed.
func (p *welcomePage) Focus() { p.guide.Rewind() }
