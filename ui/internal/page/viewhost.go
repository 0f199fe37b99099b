package page

import (
	"tokay/ui/internal/task"
	"tokay/ui/internal/widgets"
)

// viewHost is the page as one of its views sees it. It keeps the view's controls and tasks apart from the
// page's own, because the view goes when the page moves to another document, and must not keep the old one in memory.
type viewHost struct {
	*Page
	controls *widgets.Factory
	tasks    []*task.Task
}

func newViewHost(p *Page) *viewHost { return &viewHost{Page: p, controls: p.Controls().Branch()} }

// Controls implements view.Host.
func (h *viewHost) Controls() *widgets.Factory { return h.controls }

// Task implements view.Host.
func (h *viewHost) Task(label string) *task.Task {
	own := h.Page.Task(label)
	h.tasks = append(h.tasks, own)
	return own
}

// FollowUpTask implements view.Host.
func (h *viewHost) FollowUpTask() *task.Task { return h.Task("").GiveWayTo(h.computing) }

// release stops the view's work, and makes its controls let go of all that they refer to.
func (h *viewHost) release() {
	for _, each := range h.tasks {
		each.Stop()
	}
	h.controls.Release()
}
