package dwarf

import (
	"golang.org/x/sync/errgroup"

	"tokay/symbolicate/internal/object"
)

// unitsAhead is how many units are read beyond the one in use. It is fixed, so that timing never decides
// which damage is seen.
const unitsAhead = 24

// manyAddresses is the size from which a lookup is worth reading ahead for.
const manyAddresses = 256

// unitQueue reads a file's units in order, on a goroutine of its own. Inflating them cannot be shared out and
// bounds the time of a lookup, so that goroutine does nothing else.
type unitQueue struct {
	wanted  chan struct{} // has a value for each unit to read
	found   chan *unit
	reading errgroup.Group
}

// newUnitQueue returns a queue that the caller must close.
func newUnitQueue(r *reader) *unitQueue {
	q := &unitQueue{wanted: make(chan struct{}, unitsAhead), found: make(chan *unit, unitsAhead)}
	for range unitsAhead {
		q.wanted <- struct{}{}
	}
	read := func() error {
		defer close(q.found)
		nextUnit := r.unitsInOrder()
		for range q.wanted {
			q.found <- nextUnit()
		}
		return nil
	}
	q.reading.Go(func() error { return object.Guard(read) })
	return q
}

// next returns nil after the last unit, or after a failure that close will report.
func (q *unitQueue) next() *unit {
	u := <-q.found
	if u != nil {
		q.wanted <- struct{}{}
	}
	return u
}

func (q *unitQueue) close() error {
	close(q.wanted)
	return q.reading.Wait()
}
