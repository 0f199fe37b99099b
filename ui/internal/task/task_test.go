package task

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tokay/internal/crash"
)

// loop stands in for the UI goroutine.
type loop struct {
	*Pool
	posted  chan func()
	applied []string
	errors  []error
}

func newLoop() *loop {
	l := &loop{posted: make(chan func(), 100)}
	l.Pool = NewPool(func(do func()) { l.posted <- do }, func() {})
	return l
}

func (l *loop) newTask(ctx context.Context) *Task {
	return l.NewTask(ctx, "", func(err error) { l.errors = append(l.errors, err) })
}

func (l *loop) settle() {
	for !l.Idle() {
		do := <-l.posted
		do()
	}
}

// work returns work that records its name when it is applied.
func (l *loop) work(name string) Work {
	return func(context.Context) (func(), error) {
		return func() { l.applied = append(l.applied, name) }, nil
	}
}

func (l *loop) wantApplied(t *testing.T, want ...string) {
	t.Helper()
	l.settle()
	if !slices.Equal(l.applied, want) {
		t.Errorf("applied %v, want %v", l.applied, want)
	}
}

func TestOnlyTheLatestRequestIsApplied(t *testing.T) {
	l := newLoop()
	task := l.newTask(t.Context())
	task.Start(func(ctx context.Context) (func(), error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	task.Start(l.work("second"))
	task.Start(l.work("third"))
	l.wantApplied(t, "third")
	if len(l.errors) > 0 {
		t.Errorf("a cancelled request was reported: %v", l.errors)
	}
}

func TestStartWhenFreeLetsTheRunningRequestFinishAndKeepsTheLastThatWaits(t *testing.T) {
	l := newLoop()
	task := l.newTask(t.Context())
	for _, name := range []string{"first", "second", "third"} {
		task.StartWhenFree(l.work(name))
	}
	l.wantApplied(t, "first", "third")
}

func TestNothingIsAppliedAfterTheContextHasEnded(t *testing.T) {
	l := newLoop()
	ctx, cancel := context.WithCancel(t.Context())
	task := l.newTask(ctx)
	task.StartWhenFree(l.work("running"))
	task.StartWhenFree(l.work("waiting"))
	cancel()
	l.wantApplied(t)
}

func TestAPanicBecomesTheTasksErrorAndTheTaskGoesOn(t *testing.T) {
	l := newLoop()
	task := l.newTask(t.Context())
	task.Start(func(context.Context) (func(), error) { panic("a bug") })
	task.StartWhenFree(l.work("next"))
	l.wantApplied(t, "next")
	found := crash.Find(errors.Join(l.errors...))
	if found == nil || !strings.Contains(found.Report(), "task_test.go") {
		t.Errorf("got %v, want a crash with its stack", l.errors)
	}
}

func TestJobsInOrderRunInOrderAlsoAfterAPanic(t *testing.T) {
	l := newLoop()
	var order []int
	failures := 0
	for number := range 20 {
		job := func() error {
			if number == 5 {
				panic("a bug")
			}
			order = append(order, number)
			return nil
		}
		l.InOrder(job, func(err error) {
			if err != nil {
				failures++
			}
		})
	}
	l.settle()
	if len(order) != 19 || !slices.IsSorted(order) || failures != 1 {
		t.Errorf("the jobs ran as %v, with %d failures", order, failures)
	}
}

func TestATaskThatGivesWayStartsAfterItsLeadersLastRequest(t *testing.T) {
	l := newLoop()
	leader := l.newTask(t.Context())
	follower := l.newTask(t.Context()).GiveWayTo(leader)
	release := make(chan struct{})
	follower.StartWhenFree(l.work("stale details"))
	leader.Start(func(ctx context.Context) (func(), error) {
		<-release
		return l.work("view")(ctx)
	})
	follower.StartWhenFree(l.work("details"))
	for range 3 {
		do := <-l.posted
		do()
	}
	close(release)
	l.wantApplied(t, "view", "details")
}

func TestTheOutcomeOfAJobInOrderIsPostedBeforeTheNextJobRuns(t *testing.T) {
	l := newLoop()
	l.Pool = NewPool(func(do func()) {
		runtime.Gosched() // This gives the next job its chance to overtake.
		l.posted <- do
	}, func() {})
	const jobs = 50
	var waiting []int
	for range jobs {
		job := func() error {
			waiting = append(waiting, len(l.posted))
			return nil
		}
		l.InOrder(job, func(error) {})
	}
	l.Wait()
	for number, count := range waiting {
		if count != number {
			t.Fatalf("%d outcomes were posted before job %d", count, number)
		}
	}
	l.settle()
}
