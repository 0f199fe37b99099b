package gecko

import (
	"io"

	"tokay/internal/crash"
)

const (
	chunkSize   = 128 << 10
	chunksAhead = 32
	// Each chunk begins with room for the unfinished value at the end of the one before.
	chunkLead = 4 << 10
)

// readAhead reads its source on another goroutine, so that inflating overlaps with parsing.
type readAhead struct {
	filled, spare chan []byte
	stop          chan struct{}
	chunk         []byte
	used          int   // bytes of chunk already handed out
	err           error // why the source ended; set before filled is closed
}

func newReadAhead(source io.Reader) *readAhead {
	r := &readAhead{
		filled: make(chan []byte, chunksAhead),
		spare:  make(chan []byte, chunksAhead),
		stop:   make(chan struct{}),
	}
	for range chunksAhead - 1 {
		r.spare <- nil // allocated when first needed
	}
	go func() {
		defer close(r.filled)
		r.err = crash.Catch(func() error { return r.run(source) })
	}()
	return r
}

// run fills chunks until the source ends or close is called, and returns the source's error.
func (r *readAhead) run(source io.Reader) error {
	for {
		select {
		case chunk := <-r.spare:
			chunk, err := fillChunk(chunk, source)
			r.filled <- chunk
			if err != nil {
				return err
			}
		case <-r.stop:
			return nil
		}
	}
}

// fillChunk differs from io.ReadFull in keeping the source's own error.
func fillChunk(chunk []byte, source io.Reader) ([]byte, error) {
	if chunk == nil {
		chunk = make([]byte, chunkSize)
	}
	size := chunkLead
	for size < chunkSize {
		n, err := source.Read(chunk[size:chunkSize])
		size += n
		if err != nil {
			return chunk[:size], err
		}
	}
	return chunk[:size], nil
}

func (r *readAhead) Read(p []byte) (int, error) {
	for r.used == len(r.chunk) {
		if !r.advance(nil) {
			return 0, r.err
		}
	}
	n := copy(p, r.chunk[r.used:])
	r.used += n
	return n, nil
}

// advance moves on to the next chunk, puts lead before its text, and reports whether there was one.
func (r *readAhead) advance(lead []byte) bool {
	chunk, ok := <-r.filled
	if ok {
		r.used = chunkLead - len(lead)
		copy(chunk[r.used:], lead)
		r.spare <- r.chunk
		r.chunk = chunk
	}
	return ok
}

// lend is Read without the copy. It returns kept and the next chunk in one piece, which is valid
// until the next call of either method, or nil if Read must be used.
func (r *readAhead) lend(kept []byte) []byte {
	if r.used < len(r.chunk) || len(kept) > chunkLead || !r.advance(kept) {
		return nil
	}
	text := r.chunk[r.used:]
	r.used = len(r.chunk)
	return text
}

// close returns once the source is no longer in use.
func (r *readAhead) close() {
	close(r.stop)
	for range r.filled { //nolint:revive // draining is all there is to do
	}
}
