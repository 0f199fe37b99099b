// Package ui is Tokay's window. Its state belongs to the UI goroutine: workers get
// immutable values, and hand back a function that applies what they found.
package ui

import (
	"context"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"tokay/app"
	"tokay/app/settings"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// A page fills the window under the toolbar. Each but the welcome page has a tab.
type page interface {
	title() string
	subtitle() string
	// summary is the left of the status bar, and activity the right.
	summary() string
	activity() activity
	object() fyne.CanvasObject
	focus()
	close()
}

// Window is the one window, with a tab for each profile.
type Window struct {
	window fyne.Window
	host   *controls.Host
	// dialogHost is for the controls of dialogs, which may refer to any page.
	dialogHost *controls.Host
	workers    *workers
	ctx        context.Context
	stop       context.CancelFunc
	posting    sync.Mutex
	store      *settings.Store
	options    app.Options
	askPath    func(filedialog.Request, func(path string))

	pages   []page
	current page
	welcome *welcomePage
	// droppedEarly are symbol paths that wait for a profile.
	droppedEarly []string
	// held is a selection that waits to be compared with another.
	held side
	// recent and theme are from the settings, for the menus.
	recent []string
	theme  settings.Theme

	frame, body *fyne.Container
	tabs        *tabStrip
	toolbar     *toolbar
	notice      *banner
	status      *statusBar
	menu        *menuBar
	dialog      *dialog
	popUpMenu   *widget.PopUpMenu
}

// New makes the window, ready to be shown. The options apply to every profile that it opens.
func New(application fyne.App, options app.Options) *Window {
	store, err := settings.Open(settings.DefaultPath())
	var w *Window
	w = newWindow(application, store, options, func(do func()) {
		fyne.Do(func() {
			// Once Fyne has stopped it runs this at once, on the worker, so it takes a lock.
			w.posting.Lock()
			defer w.posting.Unlock()
			if w.ctx.Err() == nil {
				do()
			}
		})
	})
	w.report(err)
	w.workers.task(w.ctx, "").start(func(context.Context) func() {
		useFonts := paint.LoadSystemFonts()
		return func() {
			useFonts()
			w.body.Refresh()
		}
	})
	return w
}

func newWindow(application fyne.App, store *settings.Store, options app.Options, post func(func())) *Window {
	saved := store.Get()
	application.Settings().SetTheme(theme.New(string(saved.Theme)))
	options.Settings, options.KeepStream = store, true
	w := &Window{window: application.NewWindow("Tokay"), store: store, options: options}
	w.ctx, w.stop = context.WithCancel(context.Background())
	w.workers = &workers{post: post, running: map[*run]bool{}, onSlow: func() { w.status.update() }}
	w.host = &controls.Host{Canvas: w.window.Canvas(), Tooltip: controls.NewTooltip(), OnKey: w.key, OnRune: w.letter}
	w.dialogHost = w.host.Branch()
	w.askPath = w.askSystemForPath

	w.readSettings()
	w.welcome = newWelcomePage(w)
	w.current, w.body = w.welcome, container.NewStack(w.welcome.object())
	w.tabs, w.toolbar, w.status = newTabStrip(w), newToolbar(w), newStatusBar(w)
	w.notice = newBanner(w.host, func() { controls.Relayout(w.frame) })
	w.frame = controls.Column(w.body, w.tabs.box, w.toolbar.row, controls.Rule(), w.notice.box, w.body, controls.Rule(), w.status.row)
	w.menu = &menuBar{w: w}

	w.window.SetPadded(false)
	w.window.SetContent(container.NewStack(controls.AtLeast(900, 480), w.frame, w.host.Tooltip.Layer))
	w.window.Canvas().SetOnTypedKey(func(event *fyne.KeyEvent) { w.key(event.Name) })
	w.window.Canvas().SetOnTypedRune(w.letter)
	w.window.SetOnDropped(w.dropped)
	w.window.SetCloseIntercept(w.quit)
	size := fyne.NewSize(saved.WindowWidth, saved.WindowHeight)
	if size.Width < 400 || size.Height < 300 {
		size = fyne.NewSize(1280, 720)
	}
	w.window.Resize(size)
	w.update()
	return w
}

// ShowAndRun shows the window until the user or a signal closes it, and leaves no work behind.
func (w *Window) ShowAndRun() {
	w.window.ShowAndRun()
	w.posting.Lock()
	w.stop()
	w.posting.Unlock()
	for _, p := range w.profiles() {
		p.doc.Close()
	}
	w.workers.wait()
}

// label is a page's title, with its folder in front if another tab has the same title.
func (w *Window) label(of page) string {
	p, isProfile := of.(*profilePage)
	if isProfile && p.doc.Input.Path != "" && slices.ContainsFunc(w.pages, func(other page) bool { return other != of && other.title() == of.title() }) {
		return lastPart(filepath.Dir(p.doc.Input.String())) + "/" + of.title()
	}
	return of.title()
}

// profile returns the profile that is on screen, or nil.
func (w *Window) profile() *profilePage {
	p, _ := w.current.(*profilePage)
	return p
}

func (w *Window) profiles() (open []*profilePage) {
	for _, page := range w.pages {
		if p, ok := page.(*profilePage); ok {
			open = append(open, p)
		}
	}
	return open
}

// update brings everything around the page up to date.
func (w *Window) update() {
	title := "Tokay"
	if w.current != w.welcome {
		title = w.current.title() + " – Tokay"
	}
	if title != w.window.Title() {
		w.window.SetTitle(title)
	}
	w.tabs.update()
	w.toolbar.update()
	w.status.update()
	w.menu.update()
}

func (w *Window) add(fresh page) {
	w.pages = append(w.pages, fresh)
	w.show(fresh)
}

func (w *Window) show(next page) {
	w.current = next
	w.hideMenu()
	kit{w, w.host}.swapIn(w.body, next.object())
	w.update()
	w.focusPage()
}

// focusPage gives the page the keyboard, unless a dialog has it.
func (w *Window) focusPage() {
	if !w.covered() {
		w.current.focus()
	}
}

// replace puts a page in another's tab.
func (w *Window) replace(old, fresh page) {
	w.pages[slices.Index(w.pages, old)] = fresh
	if old.close(); w.current == old {
		w.show(fresh)
	}
	w.update()
}

func (w *Window) remove(gone page) {
	at := slices.Index(w.pages, gone)
	if at < 0 {
		return
	}
	w.pages = slices.Delete(w.pages, at, at+1)
	defer gone.close()
	switch {
	case w.current != gone:
		w.update()
	case len(w.pages) == 0:
		w.welcome.update()
		w.show(w.welcome)
	default:
		w.show(w.pages[min(at, len(w.pages)-1)])
	}
}

func (w *Window) cycleTabs(step int) {
	if n := len(w.pages); n > 0 {
		w.show(w.pages[(slices.Index(w.pages, w.current)+step+n)%n])
	}
}

func (w *Window) closeTab(closing page) {
	p, _ := closing.(*profilePage)
	w.unlessExporting(p != nil && p.exporting(), func() { w.remove(closing) })
}

func (w *Window) quit() {
	w.unlessExporting(slices.ContainsFunc(w.profiles(), (*profilePage).exporting), func() {
		size := w.window.Canvas().Size()
		w.save(func(s *settings.Settings) { s.WindowWidth, s.WindowHeight = size.Width, size.Height })
		w.window.Close()
	})
}

func (w *Window) unlessExporting(exporting bool, proceed func()) {
	if !exporting {
		proceed()
		return
	}
	w.confirm("An export is still running", "Closing stops it. A file that it was to replace stays as it is.",
		choice{"Stop and Close", proceed})
}

// giveMemoryBack returns a closed page's memory to the system, once its work has ended.
func (w *Window) giveMemoryBack() {
	if w.dialog != nil {
		w.dialog.close()
	}
	w.hideMenu()
	w.dialogHost.Release()
	w.inBackground(func() error {
		debug.FreeOSMemory()
		return nil
	})
}

// report shows an error, if there is one, above the page.
func (w *Window) report(err error, choices ...choice) {
	if err != nil {
		w.notice.show(err.Error(), choices...)
	}
}

// inBackground runs a short job that touches the disk, and reports its error.
func (w *Window) inBackground(job func() error) {
	w.workers.inOrder(job, func(err error) {
		w.report(err)
		w.readSettings()
		w.update()
	})
}

func (w *Window) readSettings() {
	saved := w.store.Get()
	w.recent, w.theme = saved.Recent, saved.Theme
}

func (w *Window) save(change func(*settings.Settings)) {
	w.inBackground(func() error { return w.store.Update(change) })
}

func (w *Window) setTheme(choice settings.Theme) {
	fyne.CurrentApp().Settings().SetTheme(theme.New(string(choice)))
	w.save(func(s *settings.Settings) { s.Theme = choice })
}
