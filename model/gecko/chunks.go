package gecko

import "sync"

const (
	chunkSize = 128 << 10
	// Each chunk begins with room for the unfinished value at the end of the one before.
	chunkLead = 4 << 10
)

var chunkPool = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// newChunk returns a chunk that holds no text yet.
func newChunk() []byte { return chunkPool.Get().(*[chunkSize]byte)[:chunkLead] }

func releaseChunk(chunk []byte) {
	if chunk != nil {
		chunkPool.Put((*[chunkSize]byte)(chunk[:chunkSize]))
	}
}

// chunkQueue carries text from one goroutine to another. The writer sends chunks to filled, and then calls end.
type chunkQueue struct {
	filled chan []byte
	err    error // why the text ended

	chunk []byte // that the reader is at
	used  int    // bytes of chunk already handed out
}

// newChunkQueue returns a queue whose writer may be that many chunks ahead of its reader.
func newChunkQueue(chunks int) *chunkQueue { return &chunkQueue{filled: make(chan []byte, chunks)} }

// write sends a copy of text.
func (q *chunkQueue) write(text []byte) {
	for len(text) > 0 {
		size := min(len(text), chunkSize-chunkLead)
		q.filled <- append(newChunk(), text[:size]...)
		text = text[size:]
	}
}

// end gives the error that the reader gets after the last chunk.
func (q *chunkQueue) end(err error) {
	q.err = err
	close(q.filled)
}

func (q *chunkQueue) Read(p []byte) (int, error) {
	for q.used == len(q.chunk) {
		if !q.advance(nil) {
			return 0, q.err
		}
	}
	n := copy(p, q.chunk[q.used:])
	q.used += n
	return n, nil
}

// advance moves on to the next chunk, puts lead before its text, and reports whether there was one.
func (q *chunkQueue) advance(lead []byte) bool {
	chunk, ok := <-q.filled
	if ok {
		q.used = chunkLead - len(lead)
		copy(chunk[q.used:], lead)
		releaseChunk(q.chunk)
		q.chunk = chunk
	}
	return ok
}

// lend is Read without the copy. It returns kept and the next chunk in one piece, which is valid
// until the next call of either method, or nil if Read must be used.
func (q *chunkQueue) lend(kept []byte) []byte {
	if q.used < len(q.chunk) || len(kept) > chunkLead || !q.advance(kept) {
		return nil
	}
	text := q.chunk[q.used:]
	q.used = len(q.chunk)
	return text
}

// drain drops all text, and returns once the writer has called end.
func (q *chunkQueue) drain() {
	releaseChunk(q.chunk)
	q.chunk = nil
	q.used = 0
	for chunk := range q.filled {
		releaseChunk(chunk)
	}
}
