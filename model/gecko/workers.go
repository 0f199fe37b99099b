package gecko

import (
	"bytes"
	"cmp"
	"io"
	"runtime"
	"sync/atomic"
)

// chunksPerThread bounds the text that waits for one worker, at 64 MB. Only threads below that size
// are scanned wholly side by side.
const chunksPerThread = 512

// threadScanners scan threads on every core. Threads are nearly all of a profile, so the decoder
// only finds where each one ends, and passes its text to a worker.
type threadScanners struct {
	idle   chan *decoder
	tasks  []*task // in the file's order
	failed atomic.Bool
}

func newThreadScanners() *threadScanners {
	count := runtime.GOMAXPROCS(0)
	w := &threadScanners{idle: make(chan *decoder, count)}
	for range count {
		w.idle <- &decoder{}
	}
	return w
}

// start has the next idle worker read a thread from text, which begins at the position of from.
func (w *threadScanners) start(from *scanner, text *chunkQueue) *thread {
	t := newThread()
	worker := <-w.idle
	worker.scanner = from.inner(nil, from.offset())
	worker.source = text
	t.scanning = startTask(func() error {
		succeeded := false
		defer func() {
			if !succeeded {
				w.failed.Store(true)
			}
			text.drain()
			w.idle <- worker
		}()
		worker.readThread(t)
		succeeded = worker.err == nil
		return worker.err
	})
	w.tasks = append(w.tasks, t.scanning)
	return t
}

// wait returns, once all workers are idle, the error that comes first in the file.
func (w *threadScanners) wait() error {
	var first error
	for _, scanning := range w.tasks {
		first = cmp.Or(first, scanning.wait())
	}
	w.tasks = nil
	return first
}

// threadOnWorker passes the thread that peek has found. Nobody may look at it before its scanning has ended.
func (d *decoder) threadOnWorker() *thread {
	text := newChunkQueue(chunksPerThread)
	t := d.workers.start(d.scanner, text)
	seemsWhole := d.sendObject(text)
	// Salvage must know here whether this is where the file is cut off. Other errors may come late.
	if !seemsWhole || d.workers.failed.Load() {
		d.joinWorkers()
	}
	return t
}

// sendObject moves the object that peek has found to text. It reports whether the object came to an end,
// and had none of the zero bytes that also count as the end of a file.
func (d *decoder) sendObject(text *chunkQueue) (seemsWhole bool) {
	defer func() { text.end(cmp.Or(d.readErr, io.EOF)) }()
	var end objectEnd
	var ended, hasZeros bool
	for !ended && !d.workers.failed.Load() && d.ensure(1) {
		rest := d.buf[d.pos:]
		var size int
		size, ended = end.find(rest)
		hasZeros = hasZeros || bytes.IndexByte(rest[:size], 0) >= 0
		text.write(rest[:size])
		d.pos += size
	}
	return ended && !hasZeros
}

// joinWorkers waits for the workers. Their errors lie before the position, so they replace the decoder's own.
func (d *decoder) joinWorkers() {
	err := d.workers.wait()
	if err != nil {
		d.fail(err)
		d.err = err // It has its own offset.
	}
}
