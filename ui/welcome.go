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
	"tokay/ui/internal/theme"
)

// welcomePage is shown while no profile is open.
type welcomePage struct {
	w       *Window
	content fyne.CanvasObject
	open    *controls.Button
	guide   *controls.Sheet
}

func newWelcomePage(w *Window) *welcomePage {
	p := &welcomePage{w: w}
	p.open = controls.NewButton(w.host, controls.Outlined, "Open a Profile…", func() { w.askForProfile(nil) }).Primary()
	p.guide = controls.NewSheet(w.host, p.compose)
	target := controls.NewSurface(w.host, paintDropTarget)
	target.Min = fyne.NewSize(0, 190)
	buttons := controls.Row(40, nil, controls.AtLeast(0, 0), p.open,
		controls.NewButton(w.host, controls.Outlined, "Try the Demo", w.openDemo),
		controls.NewButton(w.host, controls.Outlined, "Record Firefox…", w.askToRecord))
	column := controls.Wide(660, controls.Column(p.guide, target, buttons, p.guide))
	p.content = controls.On(controls.Content, container.NewHBox(layout.NewSpacer(), column, layout.NewSpacer()))
	return p
}

var logo = sync.OnceValue(func() image.Image { return shrunk(assets.Icon, 192, 192).thumbnail })

func paintDropTarget(c *paint.Canvas) {
	box := paint.Rect{X: 14, Y: 34, W: c.Bounds().W - 28, H: c.Bounds().H - 42}
	c.Box(box, 10, theme.Mix(c.Content, c.AccentText, 0.05), theme.Mix(c.Content, c.AccentText, 0.45))
	c.Picture(paint.Rect{X: box.X + 26, Y: box.Y + 26, W: 96, H: 96}, logo())
	line := paint.Rect{X: box.X + 146, Y: box.Y + 28, W: box.W - 160, H: 36}
	c.Text(line, "Tokay", paint.Display, c.Palette.Text)
	line.Y, line.H = line.Bottom()+6, 22
	c.Text(line, "Drop a Firefox profile here.", paint.Title, c.AccentText)
	line.Y = line.Bottom()
	c.Text(line, "Then drop symbol folders, binaries or .sym files, and names arrive.", paint.Regular, c.Dim)
}

func (p *welcomePage) compose(page *controls.Page) {
	if recent := p.w.recent; len(recent) > 0 {
		page.Heading("Recent")
		for _, path := range recent[:min(len(recent), 6)] {
			page.Line(controls.Line{OnTap: func() { p.w.Open(app.ParseInput(path, nil)) }, Fields: []controls.Field{
				{Spans: paint.Inked(filepath.Base(path), page.AccentText), Width: 270},
				{Spans: paint.Inked(filepath.Dir(path), page.Dim)},
			}})
		}
	}
	page.Heading("How to record a profile")
	page.Fact("From here", "Record Firefox starts it with the profiler on. The profile opens when you close Firefox.")
	page.Fact("From Firefox", "Press Ctrl+Shift+1 to start and Ctrl+Shift+2 to capture, then save the profile to a file.")
	page.Fact("From a script", "Run “tokay record -o profile.json”, or start Firefox with MOZ_PROFILER_STARTUP=1 and MOZ_PROFILER_SHUTDOWN=profile.json.")
}

func (p *welcomePage) update()                   { p.guide.Rewind() }
func (p *welcomePage) title() string             { return "" }
func (p *welcomePage) subtitle() string          { return "" }
func (p *welcomePage) summary() string           { return "Nothing leaves this computer unless you ask." }
func (p *welcomePage) activity() activity        { return activity{} }
func (p *welcomePage) object() fyne.CanvasObject { return p.content }
func (p *welcomePage) focus()                    {}
func (p *welcomePage) close()                    {}
