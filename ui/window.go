// Package ui is Tokay's window. It opens profiles in tabs, and has the menus, the toolbar and the table
// of views. The pages and the views themselves are packages under ui/internal.
//
// All state belongs to the UI goroutine. Workers get values that never change, and hand back a
// function that applies what they found.
package ui

import (
	"context"
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/app/drop"
	"tokay/internal/app/workspace"
	"tokay/internal/crash"
	"tokay/ui/internal/compare"
	"tokay/ui/internal/page"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/pictureclip"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/theme"
)

// Window is the one window, with a tab for each profile.
type Window struct {
	window  fyne.Window
	shell   *shell.Shell
	options app.Options
	ctx     context.Context
	stop    context.CancelFunc
	// posting is held while a worker's result is applied, and while the window's work is stopped.
	posting sync.Mutex

	welcome *welcomePage
	toolbar *toolbar
	menuBar *menuBar
	// waitingDrops are symbols and sources that were dropped before any profile was open.
	waitingDrops []drop.Item
	// startEvent is the event that the command line asks for. It applies only to what OpenAll opens.
	startEvent string
	// held is a selection that waits to be compared with another.
	held compare.Side
	// workspaces has the workspace of each page that belongs to one.
	workspaces map[*page.Page]*openWorkspace
	lastViews  workspace.LastViews
	// writeClipboard puts a PNG on the clipboard. It is called from a worker.
	writeClipboard func(png []byte) error
	// now tells the time of a click.
	now func() time.Time
	// timeToJudgeSpeed is how long a file is read before its first process may be shown.
	timeToJudgeSpeed time.Duration
}

// New makes the window, ready to be shown. The options apply to every profile that it opens.
func New(application fyne.App, options app.Options) *Window {
	store, err := settings.Open(settings.DefaultPath())
	w := &Window{now: time.Now, timeToJudgeSpeed: timeToJudgeSpeed}
	w.setUp(application, store, options, w.postToFyne)
	w.shell.Report(err)
	w.shell.Scope.Task("").Start(func(context.Context) (func(), error) {
		useFonts := paint.LoadSystemFonts()
		return func() {
			useFonts()
			w.shell.Current().Object().Refresh()
		}, nil
	})
	return w
}

// postToFyne runs a function on the UI goroutine, unless the window has closed by then.
func (w *Window) postToFyne(do func()) {
	fyne.Do(func() {
		// Once Fyne has stopped, it runs this at once on the worker. That is why it takes a lock.
		w.posting.Lock()
		defer w.posting.Unlock()
		if w.ctx.Err() == nil {
			do()
		}
	})
}

// setUp builds the window. From any goroutine, post must run a function on the UI goroutine.
func (w *Window) setUp(application fyne.App, store *settings.Store, options app.Options, post func(func())) {
	saved := store.Get()
	application.Settings().SetTheme(theme.New(string(saved.Theme)))
	w.options = options
	w.startEvent = options.Event
	w.options.Event = ""
	w.options.Settings = store
	w.options.KeepStream = true
	w.workspaces = map[*page.Page]*openWorkspace{}
	w.writeClipboard = pictureclip.Write
	w.lastViews = workspace.LastViewsBeside(store.Path())
	w.ctx, w.stop = context.WithCancel(context.Background())
	w.window = application.NewWindow("Tokay")
	w.shell = shell.New(w.ctx, shell.Options{
		Window:        w.window,
		Store:         store,
		Post:          post,
		Now:           w.now,
		OnKey:         w.handleKey,
		OnRune:        w.handleLetter,
		OnUpdate:      w.update,
		BeforeClosing: w.keepNotes,
	})
	w.welcome = newWelcomePage(w)
	w.toolbar = newToolbar(w)
	w.menuBar = &menuBar{window: w}
	w.shell.SetContent(w.toolbar.row, w.welcome)

	w.window.Canvas().SetOnTypedKey(func(event *fyne.KeyEvent) { w.handleKey(event.Name) })
	w.window.Canvas().SetOnTypedRune(w.handleLetter)
	w.window.SetOnDropped(w.dropped)
	w.window.SetCloseIntercept(w.quit)
	w.window.Resize(windowSize(saved))
	w.shell.Update()
}

// windowSize returns the size that the window last had, unless that is too small to use.
func windowSize(saved settings.Settings) fyne.Size {
	if saved.WindowWidth < 400 || saved.WindowHeight < 300 {
		return fyne.NewSize(1280, 720)
	}
	return fyne.NewSize(saved.WindowWidth, saved.WindowHeight)
}

// ShowAndRun shows the window until the user or a signal closes it, and leaves no work behind.
func (w *Window) ShowAndRun() {
	w.window.ShowAndRun()
	w.posting.Lock()
	w.stop()
	w.posting.Unlock()
	for _, each := range w.profiles() {
		keepView := w.viewKeeper(each)
		_ = crash.Catch(keepView) // No window is left to show an error in, and only the view is lost.
		each.Document().Close()
	}
	w.shell.Workers.Wait()
}

func (w *Window) update() {
	w.toolbar.update()
	w.menuBar.update()
}

// currentPage returns the page on screen, as the target of commands.
func (w *Window) currentPage() any { return w.shell.Current() }

// profile returns the profile that is on screen, or nil.
func (w *Window) profile() *page.Page {
	current, _ := w.shell.Current().(*page.Page)
	return current
}

// showsPart reports whether the tab on screen has only the first process of a file that is still being read.
func (w *Window) showsPart() bool { return w.profile() != nil && w.profile().IsPartial() }

// showsWholeProfile reports whether a profile is on screen, and all of it has been read.
func (w *Window) showsWholeProfile() bool { return w.profile() != nil && !w.showsPart() }

// profiles returns the open profiles, in the order of their tabs.
func (w *Window) profiles() []*page.Page {
	var profiles []*page.Page
	for _, each := range w.shell.Pages() {
		profile, isProfile := each.(*page.Page)
		if isProfile {
			profiles = append(profiles, profile)
		}
	}
	return profiles
}

// documents returns those of the open profiles. An export refuses to replace a file that any was made from.
func (w *Window) documents() []*app.Document {
	var documents []*app.Document
	for _, profile := range w.profiles() {
		documents = append(documents, profile.Document())
	}
	return documents
}

func (w *Window) quit() {
	w.shell.ConfirmQuitting(func() {
		size := w.window.Canvas().Size()
		w.shell.SaveSettings(func(s *settings.Settings) {
			s.WindowWidth = size.Width
			s.WindowHeight = size.Height
		})
		w.window.Close()
	})
}

func (w *Window) setTheme(chosen settings.Theme) {
	fyne.CurrentApp().Settings().SetTheme(theme.New(string(chosen)))
	w.shell.SaveSettings(func(s *settings.Settings) { s.Theme = chosen })
}
