package gecko

import "tokay/internal/crash"

// task is work that runs on a goroutine of its own.
type task struct {
	done chan struct{}
	err  error
}

// startTask starts work. A panic in it becomes the task's error.
func startTask(work func() error) *task {
	t := &task{done: make(chan struct{})}
	go func() {
		defer close(t.done)
		t.err = crash.Catch(work)
	}()
	return t
}

// wait returns the task's error once it has ended. A nil task has nothing to wait for.
func (t *task) wait() error {
	if t == nil {
		return nil
	}
	<-t.done
	return t.err
}
