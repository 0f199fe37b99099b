package ui

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// slowAfter is how long work may take before the status bar shows it.
const slowAfter = 100 * time.Millisecond

// workers keeps count of a window's background work. Only post may be used off the UI goroutine.
type workers struct {
	// post runs a function on the UI goroutine.
	post    func(func())
	running map[*run]bool
	// onSlow is called when slow work appears, at intervals while it lasts, and when it ends.
	onSlow func()

	working     sync.WaitGroup
	lastInOrder chan struct{}
}

// work runs on a worker. The function that it returns, if any, runs on the UI goroutine.
type work func(ctx context.Context) (apply func())

type run struct {
	task   *task
	cancel context.CancelFunc
	slow   bool
}

// task is one kind of work, of which only the latest request counts.
type task struct {
	workers *workers
	ctx     context.Context
	label   string // for the status bar; work without one is never shown
	current *run
	queued  func()
}

func (w *workers) task(ctx context.Context, label string) *task {
	return &task{workers: w, ctx: ctx, label: label}
}

// slowTask returns a task that has been keeping the user waiting, or nil.
func (w *workers) slowTask() (slowest *task) {
	for run := range w.running {
		if run.slow && run.task.current == run && (slowest == nil || run.task.label < slowest.label) {
			slowest = run.task
		}
	}
	return slowest
}

// start cancels the task's last request, whose result is dropped.
func (t *task) start(do work) {
	t.stop()
	ctx, cancel := context.WithCancel(t.ctx)
	mine := &run{task: t, cancel: cancel}
	t.current, t.workers.running[mine] = mine, true
	if t.label != "" {
		t.watch(mine)
	}
	t.workers.working.Add(1)
	go func() {
		apply := do(ctx)
		t.workers.working.Done()
		t.workers.post(func() {
			defer cancel()
			t.finish(mine, ctx.Err() == nil, apply)
		})
	}()
}

// whenFree calls request once the last one has finished. Cancelling that on each step of a
// drag would show nothing until the mouse stopped.
func (t *task) whenFree(request func()) {
	if t.current == nil {
		request()
	} else {
		t.queued = request
	}
}

func (t *task) follow(do work) { t.whenFree(func() { t.start(do) }) }

func (t *task) stop() {
	if t.current != nil {
		t.current.cancel()
	}
	t.current, t.queued = nil, nil
}

func (t *task) busy() bool { return t.current != nil }

func (t *task) watch(mine *run) {
	time.AfterFunc(slowAfter, func() {
		t.workers.post(func() {
			if t.current == mine {
				mine.slow = true
				t.workers.onSlow()
				t.watch(mine)
			}
		})
	})
}

func (t *task) finish(mine *run, wanted bool, apply func()) {
	delete(t.workers.running, mine)
	if t.current == mine {
		next := t.queued
		t.current, t.queued = nil, nil
		if wanted && apply != nil {
			apply()
		}
		if next != nil && !t.busy() && t.ctx.Err() == nil {
			next()
		}
	}
	if mine.slow {
		t.workers.onSlow()
	}
}

// throttled returns a function for any goroutine that has update run on the UI goroutine.
// Calls that come before it has run are merged, because Fyne's queue has no bound.
func (w *workers) throttled(update func()) func() {
	var posted atomic.Bool
	return func() {
		if !posted.Swap(true) {
			w.post(func() {
				posted.Store(false)
				update()
			})
		}
	}
}

// inOrder runs short jobs, such as saving a setting, off the UI goroutine but one after
// another. They cannot be cancelled. Then done gets the outcome on the UI goroutine.
func (w *workers) inOrder(job func() error, done func(error)) {
	before, finished := w.lastInOrder, make(chan struct{})
	w.lastInOrder = finished
	w.task(context.Background(), "").start(func(context.Context) func() {
		defer close(finished)
		if before != nil {
			<-before
		}
		err := job()
		return func() { done(err) }
	})
}

// wait gives work that has been cancelled a little while to clean up after itself.
func (w *workers) wait() {
	const patience = 10 * time.Second
	done := make(chan struct{})
	go func() {
		w.working.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(patience):
	}
}
