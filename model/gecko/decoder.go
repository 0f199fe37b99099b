package gecko

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tokay/internal/model/unpack"
	"tokay/model"
)

// decoder follows the structure of a profile and stores its parts as the file has them.
// The builder gives them their meaning.
type decoder struct {
	*scanner
	queue   *buildQueue
	workers *threadScanners // nil if threads are scanned in place
	threads int             // and processes, so far

	// Room that one table after another grows in.
	growing  [maxColumns]column
	indexes  []int32
	letters  []byte
	ends     []int
	payloads payloadReader
}

// process is a raw profile or a child's profile inside one, or else a whole processed profile.
type process struct {
	meta        *meta
	libs        []libEntry
	shared      tables // a raw process has only sources
	threads     []*thread
	children    []*process
	counters    []counter
	overheads   []overhead
	tracerNames []string
	pages       []page
	paused      []model.PausedRange
	complete    map[string]bool // the keys that have been read to their end

	// Threads are built in one order whatever the order of keys. A process is due once all
	// that comes before it has been queued, and begun once it has been queued itself.
	due, begun bool
}

func newProcess() *process { return &process{complete: map[string]bool{}} }

// document is a file's outermost object: a profile, or a wrapper around one.
type document struct {
	*process
	isCleopatra bool
	symbols     map[string]string // from one location string to a better one
}

func (d *decoder) document() document {
	var doc document
	outer := newProcess()
	outer.due = true
	for key := range d.members() {
		switch name := foreignKeys[key]; {
		case outer.complete["threads"]:
			d.processMember(outer, key)
		case name != "" && outer.meta == nil:
			d.fail(foreign(name))
		case key == "profile":
			doc.process = d.process(false)
		case key == "profileJSON":
			d.maybeQuoted(func() {
				doc.process = d.cleopatraJSON()
				doc.isCleopatra = true
			})
		case key == "profileString":
			doc.process = d.cleopatraText()
			doc.isCleopatra = true
		case key == "symbolicationTable":
			doc.symbols = d.symbolicationTable()
		default:
			d.processMember(outer, key)
		}
	}
	d.finish()
	if doc.process == nil || outer.complete["threads"] || outer.begun || d.queue.shared != nil {
		return document{process: outer}
	}
	doc.meta = cmp.Or(doc.meta, outer.meta)
	if doc.libs == nil {
		doc.libs = outer.libs
	}
	return doc
}

func (d *decoder) cleopatraJSON() *process {
	if d.peek() != '[' {
		return d.process(false)
	}
	var lists frameLists
	lists.readSamples(d.scanner)
	return d.whole(lists.process())
}

func (d *decoder) cleopatraText() *process {
	var lists frameLists
	if err := lists.readLines(strings.NewReader(d.text()), d.budget); err != nil {
		d.fail(errors.Unwrap(err))
	}
	return d.whole(lists.process())
}

// whole returns a process of one thread if that was read to its end.
func (d *decoder) whole(p *process) *process {
	if d.err != nil {
		return nil
	}
	return p
}

func (f *frameLists) process() *process {
	return &process{threads: []*thread{f.thread()}, complete: map[string]bool{"threads": true}}
}

func (d *decoder) symbolicationTable() map[string]string {
	symbols := map[string]string{}
	for key := range d.members() {
		symbols[key] = d.text()
		d.spend(entryMemory + len(key))
	}
	return symbols
}

// maybeQuoted runs read on a value that the first versions wrote as JSON inside a string.
func (d *decoder) maybeQuoted(read func()) {
	if d.peek() != '"' {
		read()
		return
	}
	outer := d.scanner
	start := d.offset()
	text := d.unquoted()
	// Strings may nest, and each level holds its text twice.
	if len(text) == 0 || !d.spend(growthFactor*len(text)) {
		return
	}
	inner := outer.inner(bytes.Clone(text), start)
	d.scanner = inner
	read()
	d.finish()
	d.scanner = outer
	cause := errors.Unwrap(inner.err)
	if errors.Is(cause, ErrCutOff) {
		d.failAt(start, errors.New("the JSON inside this string ends too early"))
	} else if cause != nil {
		d.failAt(start, fmt.Errorf("inside this string: %w", cause))
	}
}

// count notes a further thread or process, which takes that much memory.
func (d *decoder) count(memory int) {
	d.spend(memory)
	d.threads++
	if d.threads > maxThreads {
		d.fail(unpack.OverLimit(maxThreads, "threads and processes"))
	}
}

func (d *decoder) process(due bool) *process {
	d.count(processMemory)
	p := newProcess()
	p.due = due
	for key := range d.members() {
		d.processMember(p, key)
	}
	return p
}

func (d *decoder) processMember(p *process, key string) {
	if p.complete[key] {
		d.fail(fmt.Errorf("the key %q appears twice", key))
		return
	}
	switch key {
	case "meta":
		p.meta = d.meta()
	case "libs":
		p.libs = d.libs()
	case "sources":
		p.shared.sources = d.table(key, nil)
	case "shared":
		for inner := range d.members() {
			d.tablesMember(&p.shared, inner)
		}
	case "threads":
		if !d.threadList(p) {
			return
		}
	case "processes":
		d.children(p)
	case "counters":
		p.counters = list(d.scanner, d.counter)
	case "profilerOverhead":
		p.overheads = d.overheads()
	case "jsTracerDictionary":
		p.tracerNames = d.stringTable()
	case "pages":
		p.pages = list(d.scanner, d.page)
	case "pausedRanges":
		p.paused = list(d.scanner, d.pausedRange)
	default:
		return
	}
	p.complete[key] = d.err == nil
}

// threadList reads "threads" and reports whether it was a list of them.
func (d *decoder) threadList(p *process) bool {
	switch d.peek() {
	case '[':
		for range d.elements() {
			d.threadOrChild(p)
			d.queue.addThreadsIfReady(p)
		}
	case '{':
		d.threadsByIndex(p)
	default:
		return false
	}
	return true
}

func (d *decoder) threadsByIndex(p *process) {
	indexes := map[*thread]float64{}
	for key := range d.members() {
		if d.threadOrChild(p) {
			indexes[p.threads[len(p.threads)-1]] = parseNumber(key)
		}
	}
	slices.SortStableFunc(p.threads, func(a, b *thread) int { return cmp.Compare(indexes[a], indexes[b]) })
}

// threadOrChild reads an element of "threads", which up to version 4 may be a child's
// whole profile in a string. It reports whether p has gained a thread.
func (d *decoder) threadOrChild(p *process) bool {
	var t *thread
	quoted := d.at('"')
	d.maybeQuoted(func() {
		if quoted && hasThreads(d.buf) {
			p.children = append(p.children, d.process(false))
		} else if d.require('{', "a thread") {
			d.count(threadMemory)
			t = d.nextThread()
		}
	})
	if t == nil || d.err != nil {
		return false
	}
	p.threads = append(p.threads, t)
	return true
}

// nextThread passes the thread that peek has found. One that lies inside a string is scanned in place.
func (d *decoder) nextThread() *thread {
	if d.workers == nil || d.source == nil {
		return d.thread()
	}
	return d.threadOnWorker()
}

func hasThreads(object []byte) (found bool) {
	for key := range scanBytes(object).members() {
		found = found || key == "threads"
	}
	return found
}

func (d *decoder) children(p *process) {
	due := p.complete["threads"] && d.queue.canStart(p)
	// Before version 5, some children stand among the threads.
	isAlone := len(p.children) == 0
	if due {
		d.queue.addProcess(p)
	}
	for range d.elements() {
		if due && isAlone {
			d.queue.offerFirstProcess(p)
		}
		d.maybeQuoted(func() {
			if d.require('{', "a process") {
				p.children = append(p.children, d.process(due))
			}
		})
		if due && d.err == nil {
			d.queue.addProcess(p)
		}
	}
}
