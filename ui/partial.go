package ui

import (
	"context"
	"time"

	"tokay/app"
	"tokay/internal/crash"
	"tokay/ui/internal/page"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/task"
)

// A first process is shown only if the rest will keep the user waiting. Otherwise it would just flash by.
const (
	// timeToJudgeSpeed is how long a file is read before the time for the rest is estimated.
	timeToJudgeSpeed = 100 * time.Millisecond
	longWait         = 500 * time.Millisecond
)

// firstRows shows a file's first process in the tab that waits for the file.
type firstRows struct {
	window      *Window
	placeholder *waitingPage
	preparing   *task.Task
	arrived     chan *app.Document
	// page is nil unless it has taken the placeholder's tab.
	page *page.Page
}

func newFirstRows(w *Window, placeholder *waitingPage) *firstRows {
	return &firstRows{
		window:      w,
		placeholder: placeholder,
		preparing:   placeholder.Task(""),
		arrived:     make(chan *app.Document, 1),
	}
}

// await returns the function for app.Options.OnPartial.
func (f *firstRows) await() func(*app.Document) {
	started := time.Now()
	delay := f.window.timeToJudgeSpeed
	f.preparing.Start(func(ctx context.Context) (func(), error) {
		var doc *app.Document
		select {
		case doc = <-f.arrived:
		case <-ctx.Done():
			return nil, nil
		}
		select {
		case <-time.After(delay - time.Since(started)):
		case <-ctx.Done():
			return nil, nil
		}
		if !restTakesLong(time.Since(started), f.placeholder.progress.Share()) {
			return nil, nil
		}
		overview, err := page.Prepare(ctx, doc)
		return func() { f.show(overview) }, err
	})
	return func(doc *app.Document) { f.arrived <- doc }
}

// restTakesLong is given the share that has been read so far, which is 0 if the size is unknown.
func restTakesLong(elapsed time.Duration, share float64) bool {
	return elapsed.Seconds()*(1-share) > longWait.Seconds()*share
}

func (f *firstRows) show(overview page.Overview) {
	window := f.window.shell
	placeholder := f.placeholder
	shown := page.New(window.NewScope(), overview, views)
	f.page = shown
	shown.OnClose(func() {
		if f.page != nil {
			placeholder.Scope.Close()
		}
	})
	placeholder.worksOnWithoutTab = true
	window.Replace(placeholder, shown)
	shown.StartPartial(func() shell.Activity {
		closeTab := func() { window.CloseTab(shown) }
		return shell.Activity{Label: placeholder.doing, Share: placeholder.progress.Share(), Cancel: closeTab}
	})
}

// whileReading starts the placeholder's work. If that fails, the placeholder gets its tab back to show the error.
func (f *firstRows) whileReading(read task.Work) {
	f.placeholder.work.Start(func(ctx context.Context) (func(), error) {
		var apply func()
		err := crash.Catch(func() (err error) {
			apply, err = read(ctx)
			return err
		})
		if err == nil {
			return apply, nil
		}
		return func() {
			f.withdraw()
			f.placeholder.Report(err)
		}, nil
	})
}

// showWhole returns the page that has the whole profile in the tab, and has yet to be started.
// It reports whether that page keeps a view which the user chose meanwhile.
func (f *firstRows) showWhole(overview page.Overview) (whole *page.Page, keptView bool) {
	f.preparing.Stop()
	if f.page == nil {
		whole = page.New(f.window.shell.NewScope(), overview, views)
		f.window.shell.Replace(f.placeholder, whole)
		return whole, false
	}
	whole = f.page
	f.page = nil
	f.placeholder.Scope.Close()
	return whole, whole.Complete(overview)
}

// withdraw gives the tab back to the placeholder, because the reading has failed. A part must not pass for the whole.
func (f *firstRows) withdraw() {
	f.preparing.Stop()
	shown := f.page
	f.page = nil
	if shown != nil {
		f.placeholder.worksOnWithoutTab = false
		f.window.shell.Replace(shown, f.placeholder)
	}
}
