package gecko

import (
	"cmp"
	"context"
	"runtime"

	"tokay/internal/crash"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// jobsPerCore bounds how many threads wait for the builder, and with it their memory.
const jobsPerCore = 8

// buildQueue runs the builder on its own goroutine, and has each thread converted on another one meanwhile.
// A thread whose process is not yet described waits in that process.
type buildQueue struct {
	builder *builder
	jobs    chan func()
	done    chan struct{}

	// These are set by describe.
	top       *meta     // of the outermost process
	converter converter // which each thread gets a copy of
	symbols   map[string]string

	onFirstProcess func(*model.Profile) // nil once it has been queued

	start  *processStart // of the raw process that was begun last
	shared *tables       // of a processed profile, once it has been begun
}

// newBuildQueue calls stop when the builder meets a fault or panics, which makes it pointless to parse on.
// The caller must call wait.
func newBuildQueue(ctx context.Context, budget *unpack.Budget, stop func()) *buildQueue {
	q := &buildQueue{
		builder: newBuilder(budget),
		jobs:    make(chan func(), jobsPerCore*runtime.GOMAXPROCS(0)),
		done:    make(chan struct{}),
	}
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

// describe starts a profile. It comes before every job, so it need not be queued.
func (q *buildQueue) describe(top *meta, format string, symbols map[string]string) {
	q.builder.describe(top, format)
	q.top = top
	q.converter = q.builder.converter
	q.symbols = symbols
}

// queueThread runs convert as soon as a thread has been scanned, and queues add for the result.
func queueThread[T any](q *buildQueue, t *thread, convert func(*converter) T, add func(*thread, T)) {
	c := q.converter
	var converted T
	converting := startTask(func() error {
		c.err = t.scanning.wait()
		if c.err == nil {
			converted = convert(&c)
		}
		return c.err
	})
	q.jobs <- func() {
		b := q.builder
		b.err = converting.wait()
		if b.err == nil {
			b.hasUnlistedCategory = b.hasUnlistedCategory || c.hasUnlistedCategory
			add(t, converted)
		}
	}
}

// addThreads queues the threads that a raw process has so far, and lets go of them.
func (q *buildQueue) addThreads(p *process) {
	if !p.begun {
		q.begin(p)
	}
	start := q.start
	for _, t := range p.threads {
		convert := func(c *converter) *rawThread { return c.convertRawThread(t, start) }
		queueThread(q, t, convert, q.builder.addRawThread)
	}
	p.threads = nil
}

func (q *buildQueue) begin(p *process) {
	if q.top == nil {
		q.describe(cmp.Or(p.meta, newMeta()), formatGecko, nil)
	}
	start := q.converter.newProcessStart(p, q.top)
	start.symbols = q.symbols
	q.start = start
	p.begun = true
	p.libs = nil
	first := newThread()
	if len(p.threads) > 0 {
		first = p.threads[0]
	}
	q.jobs <- func() {
		q.builder.err = first.scanning.wait()
		q.builder.beginProcess(p, start, first.PID)
	}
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

// addThreadsIfReady queues the threads that a process has so far, if all that they need has been read.
func (q *buildQueue) addThreadsIfReady(p *process) {
	hasTables := p.due && p.complete["meta"] && p.complete["libs"] && p.complete["shared"]
	switch {
	case q.canStart(p):
		q.addThreads(p)
	case hasTables && !isNull(p.meta.processedVersion) && (q.top == nil || q.top == p.meta):
		q.addProcessedThreads(p)
	}
}

// addRest queues what is left once the whole document has been read.
func (q *buildQueue) addRest(doc document) {
	top := cmp.Or(doc.meta, newMeta())
	switch {
	case doc.begun:
	case !isNull(top.processedVersion) || len(doc.threads) > 0 && doc.threads[0].funcs.name != "":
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
	q.addProcessedThreads(p)
	q.jobs <- func() { q.builder.finishProcessed(p) }
}

// addProcessedThreads queues the threads that a processed profile has so far, and lets go of them.
func (q *buildQueue) addProcessedThreads(p *process) {
	if q.shared == nil {
		q.describe(cmp.Or(p.meta, newMeta()), formatProcessed, nil)
		// The decoder goes on, so the builder gets a copy.
		shared := p.shared
		q.shared = &shared
		q.jobs <- func() { q.builder.beginProcessed(p.libs, &shared) }
	}
	shared := q.shared
	for _, t := range p.threads {
		convert := func(c *converter) *convertedThread { return c.convertProcessedThread(t, shared) }
		queueThread(q, t, convert, q.builder.addProcessedThread)
	}
	p.threads = nil
}
