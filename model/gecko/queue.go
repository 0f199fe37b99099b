package gecko

import (
	"cmp"
	"context"

	"tokay/internal/crash"
	"tokay/internal/model/unpack"
)

// queueLength bounds how many threads wait for the builder, and with it their memory.
const queueLength = 16

// buildQueue runs the builder on its own goroutine, so that one raw thread is built while
// the next is parsed. A thread whose process is not yet described waits in that process.
type buildQueue struct {
	builder *builder
	jobs    chan func()
	done    chan struct{}
	top     *meta // of the outermost process, once it has begun
}

// newBuildQueue calls stop when the builder meets a fault or panics, which makes it pointless to parse on.
// The caller must call wait.
func newBuildQueue(ctx context.Context, budget *unpack.Budget, stop func()) *buildQueue {
	q := &buildQueue{builder: newBuilder(budget), jobs: make(chan func(), queueLength), done: make(chan struct{})}
	go func() {
		defer close(q.done)
		for job := range q.jobs {
			q.run(ctx, job)
			if q.builder.err != nil {
				stop()
			}
		}
	}()
	return q
}

// run does a job, unless an earlier one has failed.
func (q *buildQueue) run(ctx context.Context, job func()) {
	b := q.builder
	b.err = cmp.Or(b.err, ctx.Err())
	if b.err != nil {
		return
	}
	b.err = crash.Catch(func() error {
		job()
		return b.err
	})
}

// wait returns once every job has run.
func (q *buildQueue) wait() {
	close(q.jobs)
	<-q.done
}

// canStart reports whether a process is due, raw, and described well enough to build its threads.
func (q *buildQueue) canStart(p *process) bool {
	if p.begun {
		return true
	}
	if !p.due || !p.complete["meta"] || !p.complete["libs"] || !isNull(p.meta.processedVersion) {
		return false
	}
	return p.complete["sources"] || !eraOf(formatGecko, cmp.Or(q.top, p.meta).Version).hasSources
}

// describe queues the start of a profile.
func (q *buildQueue) describe(top *meta, format string, symbols map[string]string) {
	q.top = top
	q.jobs <- func() { q.builder.describe(top, format, symbols) }
}

// addThreads queues the threads that a raw process has so far, and lets go of them.
func (q *buildQueue) addThreads(p *process) {
	if !p.begun {
		q.begin(p)
	}
	for _, t := range p.threads {
		q.jobs <- func() { q.builder.addRawThread(t) }
	}
	p.threads = nil
}

func (q *buildQueue) begin(p *process) {
	start := processStart{meta: cmp.Or(p.meta, newMeta()), libs: p.libs, sources: p.shared.sources}
	if len(p.threads) > 0 {
		start.pid = p.threads[0].PID
	}
	if q.top == nil {
		q.describe(start.meta, formatGecko, nil)
	}
	p.begun = true
	p.libs = nil
	q.jobs <- func() { q.builder.beginProcess(p, start) }
}

// addProcess queues all that a raw process and its children have so far.
func (q *buildQueue) addProcess(p *process) {
	q.addThreads(p)
	for _, child := range p.children {
		q.addProcess(child)
		child.meta = nil
	}
	p.children = nil
}

// addRest queues what is left once the whole document has been read.
func (q *buildQueue) addRest(doc document) {
	top := cmp.Or(doc.meta, newMeta())
	switch {
	case doc.begun:
	case !isNull(top.processedVersion) || len(doc.threads) > 0 && doc.threads[0].funcs.name != "":
		q.describe(top, formatProcessed, nil)
		q.addProcessed(doc.process)
		return
	case doc.isCleopatra:
		q.describe(top, formatCleopatra, doc.symbols)
	}
	q.addProcess(doc.process)
	q.jobs <- q.builder.finishProcesses
}

func (q *buildQueue) addProcessed(p *process) {
	complete, started := p.complete["shared"]
	if started && !complete {
		return // no thread of a salvaged profile can do without the shared tables
	}
	q.jobs <- func() { q.builder.beginProcessed(p) }
	for _, t := range p.threads {
		q.jobs <- func() { q.builder.addProcessedThread(p, t) }
	}
	p.threads = nil
	q.jobs <- func() { q.builder.finishProcessed(p) }
}
