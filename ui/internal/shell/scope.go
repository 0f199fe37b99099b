package shell

import (
	"context"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/crash"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/overlay"
	"tokay/ui/internal/task"
	"tokay/ui/internal/widgets"
)

// Scope is one page's access to the window. Closing it cancels the page's tasks and releases its controls.
// A bug in any of those tasks is shown in that page's tab alone.
type Scope struct {
	shell    *Shell
	controls *widgets.Factory
	ctx      context.Context
	cancel   context.CancelFunc
	onClose  []func()
	// bug is the last panic in the page's work, or nil. bugDismissed is set once the user has closed its banner.
	bug          *crash.Error
	bugDismissed bool
}

// NewScope returns the scope for a new page.
func (s *Shell) NewScope() *Scope {
	ctx, cancel := context.WithCancel(s.ctx)
	return &Scope{shell: s, controls: widgets.NewFactory(s.host, s), ctx: ctx, cancel: cancel}
}

//nolint:unused // Pages in other packages get it by embedding, and need it to be a Page.
func (s *Scope) scope() *Scope { return s }

// Context ends when the scope is closed.
func (s *Scope) Context() context.Context { return s.ctx }

// Closed reports whether the page has gone.
func (s *Scope) Closed() bool { return s.ctx.Err() != nil }

// OnClose has a function called when the scope is closed.
func (s *Scope) OnClose(do func()) { s.onClose = append(s.onClose, do) }

// Close cancels the scope's tasks, and makes its controls let go of all that they refer to.
func (s *Scope) Close() {
	s.cancel()
	for _, do := range s.onClose {
		do()
	}
	s.onClose = nil
	s.controls.Release()
}

// Controls returns the factory for the page's controls.
func (s *Scope) Controls() *widgets.Factory { return s.controls }

// Overlays returns the window's dialogs and pop-up menus.
func (s *Scope) Overlays() *overlay.Layer { return s.shell.Overlays }

// Task returns a new kind of background work, whose errors are reported.
// The status bar shows its label while it is slow, unless the label is empty.
func (s *Scope) Task(label string) *task.Task {
	return s.shell.Workers.NewTask(s.ctx, label, func(err error) { s.Report(err) })
}

// Throttled is task.Pool.Throttled. Once the scope is closed, update is no longer called.
func (s *Scope) Throttled(update func()) func() {
	return s.shell.Workers.Throttled(func() {
		if !s.Closed() {
			update()
		}
	})
}

// InOrder runs a short job that touches the disk, after every such job before it. Then done gets its
// outcome on the UI goroutine. If the scope has closed by then, an error is reported instead.
func (s *Scope) InOrder(job func() error, done func(error)) {
	s.shell.Workers.InOrder(job, func(err error) {
		if s.Closed() {
			s.shell.Report(err)
		} else {
			done(err)
		}
		s.shell.Update()
	})
}

// InBackground is InOrder for a job whose error is only to be reported.
func (s *Scope) InBackground(job func() error) {
	s.InOrder(job, func(err error) { s.Report(err) })
}

// ChangeSettings changes the settings and writes them in the background. Then it calls done.
func (s *Scope) ChangeSettings(change func(*settings.Settings), done func()) {
	store := s.shell.options.Store
	write := func() error { return store.Update(change) }
	s.InOrder(write, func(err error) {
		s.Report(err)
		done()
	})
}

// EditDocuments is Shell.EditDocuments.
func (s *Scope) EditDocuments(change func(*app.Document) error) { s.shell.EditDocuments(change) }

// Report shows an error, and does nothing for nil. A panic is shown in the page's own tab.
func (s *Scope) Report(err error) {
	if err == nil {
		return
	}
	bug := crash.Find(err)
	if bug == nil || s == s.shell.Scope {
		s.shell.Report(err)
	} else if bug != s.bug {
		s.bug = bug
		s.bugDismissed = false
	}
	s.shell.Update()
}

// Failed reports whether any of the page's work has ended in a panic.
func (s *Scope) Failed() bool { return s.bug != nil }

// AskPath asks the user for a path, starting in the folder of the profile on screen. For a file to
// save, name is the one to suggest. Unless the user cancels or the page has closed, chosen gets the path.
func (s *Scope) AskPath(kind filedialog.Kind, title, name string, chosen func(path string)) {
	request := filedialog.Request{Kind: kind, Title: title, Start: s.shell.pathToSuggest(name)}
	s.shell.AskPath(request, func(path string) {
		if !s.Closed() {
			chosen(path)
		}
	})
}

// Announce is Shell.Announce.
func (s *Scope) Announce(done string) { s.shell.Announce(done) }

// ClearAnnouncement takes back what Announce said, because the user has moved on.
func (s *Scope) ClearAnnouncement() { s.shell.status.announcement = "" }

// Copy is Shell.Copy.
func (s *Scope) Copy(text string) { s.shell.Copy(text) }

// FocusPage is Shell.FocusPage.
func (s *Scope) FocusPage() { s.shell.FocusPage() }

// UpdateWindow brings the toolbar, the menus and the status bar up to date.
func (s *Scope) UpdateWindow() { s.shell.Update() }
