package gecko

import (
	"io"
	"sync/atomic"

	"tokay/internal/crash"
)

const chunksAhead = 16

// readAhead reads its source on another goroutine, so that inflating overlaps with parsing.
type readAhead struct {
	*chunkQueue
	stopped atomic.Bool
}

func newReadAhead(source io.Reader) *readAhead {
	r := &readAhead{chunkQueue: newChunkQueue(chunksAhead)}
	go func() {
		err := crash.Catch(func() error { return r.run(source) })
		r.end(err)
	}()
	return r
}

// run fills chunks until the source ends or close is called, and returns the source's error.
func (r *readAhead) run(source io.Reader) error {
	for !r.stopped.Load() {
		chunk, err := fillChunk(source)
		r.filled <- chunk
		if err != nil {
			return err
		}
	}
	return nil
}

// fillChunk differs from io.ReadFull in keeping the source's own error.
func fillChunk(source io.Reader) ([]byte, error) {
	chunk := newChunk()
	for len(chunk) < chunkSize {
		n, err := source.Read(chunk[len(chunk):chunkSize])
		chunk = chunk[:len(chunk)+n]
		if err != nil {
			return chunk, err
		}
	}
	return chunk, nil
}

// close returns once the source is no longer in use.
func (r *readAhead) close() {
	r.stopped.Store(true)
	r.drain()
}
