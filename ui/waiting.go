package ui

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/task"
	"tokay/ui/internal/widgets"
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
	// entry is nil unless the profile is one of a workspace.
	entry *workspaceEntry
	// worksOnWithoutTab is set while the profile's first process has the tab.
	worksOnWithoutTab bool

	// problem says why the work has stopped, or is empty. The buttons offer the ways on.
	problem string
	buttons *fyne.Container
	content *fyne.Container
}

func newWaitingPage(window *shell.Shell, title, doing, advice string) *waitingPage {
	p := &waitingPage{Scope: window.NewScope(), title: title, doing: doing, advice: advice}
	p.work = p.Task(doing)
	p.message = controls.NewSurface(p.Controls().Host, p.paint)
	p.remove = func() { window.Remove(p) }
	p.buttons = container.NewHBox()
	underMessage := container.NewVBox(controls.AtLeast(0, 80), container.NewCenter(p.buttons))
	p.content = container.NewStack(p.message, container.NewCenter(underMessage))
	return p
}

// stopWith says why the work cannot go on, with a button for each way on.
func (p *waitingPage) stopWith(problem string, choices ...widgets.Choice) {
	p.problem = problem
	p.buttons.Objects = nil
	for _, choice := range choices {
		p.buttons.Add(p.Controls().Button(choice.Label, "", choice.Do))
	}
	p.content.Refresh()
	p.UpdateWindow()
}

func (p *waitingPage) hasStopped() bool { return p.Failed() || p.problem != "" }

// resume takes back what stopWith has shown.
func (p *waitingPage) resume() { p.stopWith("") }

func (p *waitingPage) paint(canvas *paint.Canvas) {
	canvas.Fill(canvas.Bounds(), canvas.Content)
	if !p.Failed() {
		canvas.Message(canvas.Bounds(), cmp.Or(p.problem, p.doing+"…\n"+p.advice))
	}
}

func (p *waitingPage) Title() string             { return p.title }
func (p *waitingPage) Subtitle() string          { return "" }
func (p *waitingPage) Summary() string           { return "" }
func (p *waitingPage) Object() fyne.CanvasObject { return p.content }
func (p *waitingPage) Focus()                    {}

// Close is called when the page loses its tab.
func (p *waitingPage) Close() {
	if !p.worksOnWithoutTab {
		p.Scope.Close()
	}
}

func (p *waitingPage) Activity() shell.Activity {
	if p.hasStopped() {
		return shell.Activity{}
	}
	return shell.Activity{Label: p.doing, Share: p.progress.Share(), Cancel: p.remove}
}
