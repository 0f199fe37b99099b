package gecko

import "io"

const (
	chunkSize   = 128 << 10
	chunksAhead = 32
)

// readAhead reads its source on another goroutine, so that inflating overlaps with parsing.
type readAhead struct {
	filled, spare chan []byte
	stop          chan struct{}
	chunk         []byte
	used          int   // bytes of chunk already handed out
	err           error // set before filled is closed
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
	go r.run(source)
	return r
}

func (r *readAhead) run(source io.Reader) {
	defer close(r.filled)
	for r.err == nil {
		select {
		case chunk := <-r.spare:
			r.filled <- r.fill(chunk, source)
		case <-r.stop:
			return
		}
	}
}

// fill differs from io.ReadFull in keeping the source's own error.
func (r *readAhead) fill(chunk []byte, source io.Reader) []byte {
	if chunk == nil {
		chunk = make([]byte, chunkSize)
	}
	size := 0
	for size < chunkSize && r.err == nil {
		var n int
		n, r.err = source.Read(chunk[size:chunkSize])
		size += n
	}
	return chunk[:size]
}

func (r *readAhead) Read(p []byte) (int, error) {
	for r.used == len(r.chunk) {
		chunk, ok := <-r.filled
		if !ok {
			return 0, r.err
		}
		r.spare <- r.chunk
		r.chunk, r.used = chunk, 0
	}
	n := copy(p, r.chunk[r.used:])
	r.used += n
	return n, nil
}

// close returns once the source is no longer in use.
func (r *readAhead) close() {
	close(r.stop)
	for range r.filled { //nolint:revive // draining is all there is to do
	}
}
