package task

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Pool keeps track of all the background work of one window.
type Pool struct {
	post    func(func())
	onSlow  func()
	running map[*request]bool
	workers sync.WaitGroup
	// lastInOrder is closed when the last job that was given to InOrder has ended, and its outcome has been posted.
	lastInOrder chan struct{}
}

// NewPool returns a pool without work. From any goroutine, post must run a function on the UI
// goroutine. The pool calls onSlow when slow work appears, at intervals while it lasts, and when it ends.
func NewPool(post func(func()), onSlow func()) *Pool {
	return &Pool{post: post, onSlow: onSlow, running: map[*request]bool{}}
}

// NewTask returns a task that ends with a context. The status bar shows its label while it is
// slow, unless the label is empty. onError gets the errors of its work on the UI goroutine.
func (p *Pool) NewTask(ctx context.Context, label string, onError func(error)) *Task {
	return &Task{pool: p, ctx: ctx, label: label, onError: onError}
}

// Post runs a function on the UI goroutine. Any goroutine may call it.
func (p *Pool) Post(do func()) { p.post(do) }

// Idle reports whether all work has finished and has been applied.
func (p *Pool) Idle() bool { return len(p.running) == 0 }

// SlowLabel returns the label of a task that keeps the user waiting, or "" if there is none.
// Of several it returns the first in the alphabet, so that the status bar does not flicker.
func (p *Pool) SlowLabel() string {
	first := ""
	for running := range p.running {
		if !running.slow || running.task.current != running {
			continue
		}
		if first == "" || running.task.label < first {
			first = running.task.label
		}
	}
	return first
}

// Throttled returns a function that any goroutine may call to have update run on the UI goroutine.
// Calls that come before update has run are merged, because Fyne's queue has no bound.
func (p *Pool) Throttled(update func()) func() {
	var posted atomic.Bool
	return func() {
		alreadyPosted := posted.Swap(true)
		if alreadyPosted {
			return
		}
		p.post(func() {
			posted.Store(false)
			update()
		})
	}
}

// InOrder runs a short job, such as saving a setting, off the UI goroutine and after every job that
// came before it. It cannot be cancelled. Afterwards done gets its outcome on the UI goroutine,
// in the same order.
func (p *Pool) InOrder(job func() error, done func(error)) {
	previous := p.lastInOrder
	finished := make(chan struct{})
	p.lastInOrder = finished
	running := p.NewTask(context.Background(), "", done)
	running.onPosted = func() { close(finished) }
	running.Start(func(context.Context) (func(), error) {
		if previous != nil {
			<-previous
		}
		return func() { done(nil) }, job()
	})
}

// Wait gives work that has been cancelled a little while to clean up after itself.
func (p *Pool) Wait() {
	const patience = 10 * time.Second
	done := make(chan struct{})
	go func() {
		p.workers.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(patience):
	}
}
