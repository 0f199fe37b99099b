package unwind

import (
	"cmp"
	"context"
	"runtime"

	"tokay/internal/crash"
)

// A batch is handed to a goroutine when it reaches either size. That is large enough to hide the cost
// of the handing over, and small enough for the stack bytes to stay in the processor's cache.
const (
	batchSamples = 256
	batchBytes   = 512 << 10
)

// Queue unwinds samples on all cores while its owner reads on. It is for one goroutine at a time.
// T is whatever the owner needs to recognise a sample by.
type Queue[T any] struct {
	ctx      context.Context
	binaries Binaries
	deliver  func(T, []Frame)

	filling *batch[T]
	running []*batch[T] // oldest first
	err     error
}

// batch is some samples that one goroutine unwinds. It is used again for later samples.
type batch[T any] struct {
	walker  walker
	tags    []T
	samples []Sample
	stacks  []byte // the samples' stack bytes
	frames  []Frame
	ends    []int // where each sample's frames end
	done    chan error
}

// NewQueue returns a queue that calls deliver once for each sample, in the order in which they were added,
// and only from within Add and Finish. The frames are innermost first, and valid until deliver returns.
// If binaries is nil, each stack is only its innermost frame.
func NewQueue[T any](ctx context.Context, binaries Binaries, deliver func(tag T, frames []Frame)) *Queue[T] {
	q := &Queue[T]{ctx: ctx, binaries: binaries, deliver: deliver}
	q.filling = q.newBatch()
	return q
}

func (q *Queue[T]) newBatch() *batch[T] {
	return &batch[T]{walker: walker{binaries: q.binaries}, done: make(chan error, 1)}
}

// Add queues a sample. It copies the stack bytes.
func (q *Queue[T]) Add(tag T, sample *Sample) {
	b := q.filling
	start := len(b.stacks)
	if q.binaries != nil {
		b.stacks = append(b.stacks, sample.Stack...)
	}
	b.tags = append(b.tags, tag)
	b.samples = append(b.samples, *sample)
	b.samples[len(b.samples)-1].Stack = b.stacks[start:]
	if len(b.samples) < batchSamples && len(b.stacks) < batchBytes {
		return
	}
	q.start()
	if len(q.running) > runtime.GOMAXPROCS(0) {
		q.filling = q.deliverOldest()
	} else {
		q.filling = q.newBatch()
	}
}

// Finish delivers the remaining samples. It must be called even if the reading fails, and the queue must not be
// used again. After an error, some samples have not been delivered.
func (q *Queue[T]) Finish() error {
	q.start()
	for len(q.running) > 0 {
		q.deliverOldest()
	}
	return q.err
}

func (q *Queue[T]) start() {
	b := q.filling
	q.running = append(q.running, b)
	go func() {
		b.done <- crash.Catch(func() error { return b.unwind(q.ctx) })
	}()
}

func (b *batch[T]) unwind(ctx context.Context) error {
	for i := range b.samples {
		err := ctx.Err()
		if err != nil {
			return err
		}
		b.frames = b.walker.appendFrames(b.frames, &b.samples[i])
		b.ends = append(b.ends, len(b.frames))
	}
	return nil
}

// deliverOldest waits for the oldest batch, and returns it empty.
func (q *Queue[T]) deliverOldest() *batch[T] {
	b := q.running[0]
	q.running = q.running[1:]
	q.err = cmp.Or(q.err, <-b.done)
	start := 0
	for i, end := range b.ends {
		q.deliver(b.tags[i], b.frames[start:end])
		start = end
	}
	b.tags = b.tags[:0]
	b.samples = b.samples[:0]
	b.stacks = b.stacks[:0]
	b.frames = b.frames[:0]
	b.ends = b.ends[:0]
	return b
}
