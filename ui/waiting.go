package ui

import (
	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/task"
)

// waitingPage holds a tab while its profile is being read or recorded. Closing the tab cancels the work.
type waitingPage struct {
	*shell.Scope
	title string
	// doing names the work, and advice tells the user what to do meanwhile.
	doing    string
	advice   string
	work     *task.Task
	progress task.Progress
	message  *controls.Surface
	remove   func()
}

func newWaitingPage(window *shell.Shell, title, doing, advice string) *waitingPage {
	p := &waitingPage{Scope: window.NewScope(), title: title, doing: doing, advice: advice}
	p.work = p.Task(doing)
	p.message = controls.NewSurface(p.Controls().Host, p.paint)
	p.remove = func() { window.Remove(p) }
	return p
}

func (p *waitingPage) paint(canvas *paint.Canvas) {
	canvas.Fill(canvas.Bounds(), canvas.Content)
	if !p.Failed() {
		canvas.Message(canvas.Bounds(), p.doing+"…\n"+p.advice)
	}
}

func (p *waitingPage) Title() string             { return p.title }
func (p *waitingPage) Subtitle() string          { return "" }
func (p *waitingPage) Summary() string           { return "" }
func (p *waitingPage) Object() fyne.CanvasObject { return p.message }
func (p *waitingPage) Focus()                    {}

func (p *waitingPage) Activity() shell.Activity {
	if p.Failed() {
		return shell.Activity{}
	}
	return shell.Activity{Label: p.doing, Share: p.progress.Share(), Cancel: p.remove}
}
