// Package task runs the window's slow work on other goroutines, and applies each result on the UI
// goroutine unless a newer request has replaced it. A panic in the work becomes the task's error.
//
// The package knows nothing of Fyne. Unless a comment says otherwise, call it on the UI goroutine.
package task

import (
	"context"
	"time"

	"tokay/internal/crash"
)

// slowAfter is how long work may take before the status bar shows it.
const slowAfter = 100 * time.Millisecond

// Work runs on a worker goroutine. If it succeeds, apply runs on the UI goroutine, unless it is nil.
type Work func(ctx context.Context) (apply func(), err error)

// Task is one kind of work, of which only the latest request counts.
type Task struct {
	pool    *Pool
	ctx     context.Context
	label   string
	onError func(error)

	current *request // nil while the task is free
	queued  func()

	// leader, unless it is nil, is the task that this one gives way to. postponed is the work that waits for it.
	leader    *Task
	postponed Work
	// onPosted, unless it is nil, is called on the worker once a request's outcome is on its way to the UI goroutine.
	onPosted func()
}

// request is one run of a task's work.
type request struct {
	task   *Task
	cancel context.CancelFunc
	slow   bool
}

// Start cancels the task's last request, whose result is dropped, and starts new work.
func (t *Task) Start(work Work) {
	t.cancelRequest()
	ctx, cancel := context.WithCancel(t.ctx)
	started := &request{task: t, cancel: cancel}
	t.current = started
	t.pool.running[started] = true
	if t.label != "" {
		t.watchForSlowness(started)
	}

	t.pool.workers.Add(1)
	go func() {
		var apply func()
		err := crash.Catch(func() (err error) {
			apply, err = work(ctx)
			return err
		})
		t.pool.workers.Done()
		t.pool.post(func() {
			defer cancel()
			t.finish(started, apply, err)
		})
		if t.onPosted != nil {
			t.onPosted()
		}
	}()
}

// WhenFree calls next at once if the task is free, and otherwise when its request has finished.
// Of several calls that wait, only the last is made.
func (t *Task) WhenFree(next func()) {
	if t.Busy() {
		t.queued = next
		return
	}
	next()
}

// StartWhenFree lets the running request finish before it starts new work. It suits a drag,
// where cancelling on each step would show nothing until the mouse stopped.
func (t *Task) StartWhenFree(work Work) {
	if t.leader == nil {
		t.WhenFree(func() { t.Start(work) })
		return
	}
	t.postponed = work
	t.WhenFree(t.awaitLeader)
}

// GiveWayTo makes StartWhenFree also wait until another task is free. It is for work that only adds to what
// the other puts on screen, and that would otherwise take a core from the other's next request.
func (t *Task) GiveWayTo(leader *Task) *Task {
	t.leader = leader
	return t
}

// awaitLeader pauses before it looks, since the leader is free for a moment between two steps of a drag.
func (t *Task) awaitLeader() {
	const pause = 10 * time.Millisecond
	startUnlessLeaderIsBusy := func() {
		if t.leader.Busy() {
			t.awaitLeader()
			return
		}
		work := t.postponed
		t.postponed = nil
		t.Start(work)
	}
	t.Start(func(context.Context) (func(), error) {
		time.Sleep(pause)
		return startUnlessLeaderIsBusy, nil
	})
}

// Stop cancels the running request and forgets the one that waits.
func (t *Task) Stop() {
	t.cancelRequest()
	t.postponed = nil
}

func (t *Task) cancelRequest() {
	if t.Busy() {
		t.current.cancel()
	}
	t.current = nil
	t.queued = nil
}

// Busy reports whether a request is running.
func (t *Task) Busy() bool { return t.current != nil }

// watchForSlowness tells the pool's owner at intervals that a request is still running.
func (t *Task) watchForSlowness(watched *request) {
	check := func() {
		if t.current != watched {
			return
		}
		watched.slow = true
		t.pool.onSlow()
		t.watchForSlowness(watched)
	}
	time.AfterFunc(slowAfter, func() { t.pool.post(check) })
}

func (t *Task) finish(finished *request, apply func(), err error) {
	delete(t.pool.running, finished)
	if finished.slow {
		defer t.pool.onSlow()
	}
	isLatest := t.current == finished
	var next func()
	if isLatest {
		next = t.queued
		t.current = nil
		t.queued = nil
	}
	if t.ctx.Err() != nil {
		return
	}

	switch {
	case crash.Find(err) != nil:
		t.onError(err) // A bug is worth reporting even if nobody wants the result any more.
	case !isLatest:
		return
	case err != nil:
		t.onError(err)
	case apply != nil:
		apply()
	}
	// Applying the result may have started a newer request, or closed the page.
	if next != nil && !t.Busy() && t.ctx.Err() == nil {
		next()
	}
}
