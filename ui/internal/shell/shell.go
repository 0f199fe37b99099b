// Package shell is the frame around the pages of the window: their tabs, the notice above them and
// the status bar below. It owns the workers, the dialogs and the settings, and lends them to each
// page through a Scope.
//
// It knows pages only through the Page interface. Call it on the UI goroutine.
package shell

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/crash"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/overlay"
	"tokay/ui/internal/task"
	"tokay/ui/internal/widgets"
)

// Options say how a shell fits into its window.
type Options struct {
	Window fyne.Window
	Store  *settings.Store
	// Post runs a function on the UI goroutine. It is called from any goroutine.
	Post func(func())
	// Now tells the time of a click.
	Now func() time.Time
	// OnKey and OnRune get the keys and letters that the focused control has no use for.
	OnKey  func(fyne.KeyName)
	OnRune func(rune)
	// OnUpdate is called whenever the toolbar and the menus may be out of date.
	OnUpdate func()
	// BeforeClosing is called when the user closes some pages. They close if it calls proceed, at once or later.
	BeforeClosing func(pages []Page, proceed func())
}

// Shell holds the pages of one window.
type Shell struct {
	// Scope serves what belongs to no page, such as the toolbar. It lasts as long as the window.
	Scope    *Scope
	Workers  *task.Pool
	Overlays *overlay.Layer
	// Notice tells of an error above whichever page is on screen.
	Notice *widgets.Banner
	// AskPath asks the user for a path. Unless they cancel, chosen gets it on the UI goroutine.
	AskPath func(request filedialog.Request, chosen func(path string))

	options Options
	ctx     context.Context
	host    *controls.Host

	pages   []Page
	current Page
	// focused is the page that last had the keyboard. A dialog that is open was opened from it.
	focused Page
	// fallback is shown while there are no pages.
	fallback Page
	// exports are those that belong to no page. Some may have ended.
	exports []*task.Task

	frame   *fyne.Container
	body    *fyne.Container
	tabs    *tabStrip
	failure *failureBanner
	status  *statusBar
}

// New returns a shell whose work ends with a context. Call SetContent before anything else is shown.
func New(ctx context.Context, options Options) *Shell {
	s := &Shell{options: options, ctx: ctx}
	s.host = &controls.Host{
		Canvas:  options.Window.Canvas(),
		Tooltip: controls.NewTooltip(),
		OnKey:   options.OnKey,
		OnRune:  options.OnRune,
		Now:     options.Now,
	}
	s.Workers = task.NewPool(options.Post, func() { s.status.update() })
	s.Overlays = overlay.NewLayer(widgets.NewFactory(s.host, s), s.FocusPage)
	s.Scope = s.NewScope()
	s.AskPath = s.askSystemForPath
	return s
}

// SetContent fills the window, with a toolbar at the top and a page to show while no other is open.
func (s *Shell) SetContent(toolbar fyne.CanvasObject, fallback Page) {
	relayout := func() { controls.Relayout(s.frame) }
	s.fallback = fallback
	s.current = fallback
	s.body = container.NewStack(fallback.Object())
	s.tabs = newTabStrip(s)
	s.Notice = s.Scope.Controls().Banner(relayout)
	s.failure = &failureBanner{shell: s, banner: s.Scope.Controls().Banner(relayout)}
	s.status = newStatusBar(s)
	s.frame = controls.Column(s.body,
		s.tabs.box,
		toolbar,
		controls.Rule(),
		s.Notice.Box,
		s.failure.banner.Box,
		s.body,
		controls.Rule(),
		s.status.row,
	)
	s.options.Window.SetPadded(false)
	s.options.Window.SetContent(container.NewStack(controls.AtLeast(900, 480), s.frame, s.host.Tooltip.Layer))
}

// Update brings everything around the page up to date.
func (s *Shell) Update() {
	title := "Tokay"
	if s.current != s.fallback {
		title = s.current.Title() + " – Tokay"
	}
	if title != s.options.Window.Title() {
		s.options.Window.SetTitle(title)
	}
	s.tabs.update()
	s.failure.update()
	s.status.update()
	s.options.OnUpdate()
}

// Report shows an error above the page, with a button for each choice. It does nothing for nil.
func (s *Shell) Report(err error, choices ...widgets.Choice) {
	if err == nil {
		return
	}
	bug := crash.Find(err)
	if bug != nil {
		s.showBug(s.Notice, bug)
		return
	}
	s.Notice.Show(err.Error(), choices...)
}

// Announce says in the status bar that something has been done, until the user moves on.
func (s *Shell) Announce(done string) { s.status.announce(done) }

// Copy puts text on the clipboard.
func (s *Shell) Copy(text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	s.Announce("Copied")
}

// ShowMenu opens a pop-up menu at a position on the canvas.
func (s *Shell) ShowMenu(at fyne.Position, items ...*fyne.MenuItem) {
	s.Overlays.ShowMenu(at, items...)
}

// Settings returns the user's settings as they are now.
func (s *Shell) Settings() settings.Settings { return s.options.Store.Get() }

// SaveSettings changes the settings and writes them in the background.
func (s *Shell) SaveSettings(change func(*settings.Settings)) {
	s.Scope.ChangeSettings(change, func() {})
}

// EditDocuments changes every open profile in the background. The window has one list of symbol
// folders, so a change to that list is meant for them all.
func (s *Shell) EditDocuments(change func(*app.Document) error) {
	for _, page := range slices.Clone(s.pages) {
		doc := documentOf(page)
		// The whole document of a partial one will start from the settings.
		if doc != nil && !doc.IsPartial() {
			page.scope().InBackground(func() error { return change(doc) })
		}
	}
}
