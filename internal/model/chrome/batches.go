package chrome

import (
	"context"

	"golang.org/x/sync/errgroup"

	"tokay/internal/crash"
	"tokay/internal/model/unpack"
)

// batch is some successive events on their way from the goroutine that scans them to the one that files them.
// It holds no pointer for each event, which keeps the collector idle.
type batch struct {
	// text holds each event's JSON and then its args.
	text   []byte
	events []scannedEvent
}

const (
	batchSize    = 64 << 10
	batchesAhead = 32
)

// readEvents reads an array of events. After an error of the stream, the trace has all events that came before it.
func (t *trace) readEvents(s *stream) error {
	group, failed := errgroup.WithContext(context.Background())
	full := make(chan *batch, batchesAhead)
	spare := make(chan *batch, batchesAhead)
	for range batchesAhead - 1 {
		spare <- &batch{}
	}
	group.Go(crash.Catching(func() error {
		for b := range full {
			err := t.addBatch(b)
			if err != nil {
				return err
			}
			spare <- b
		}
		return nil
	}))
	scanErr := crash.Catch(func() error { return scanBatches(failed, s, full, spare) })
	close(full)
	err := group.Wait()
	if err != nil {
		return err
	}
	return scanErr
}

// scanBatches fills spare batches, until the array ends or ctx is cancelled. Sending to full never blocks.
//
// Events are gathered in a batch of its own, and copied to a spare one all at once. Another core has read that one
// last, and small writes to it would each wait for that core's cache.
func scanBatches(ctx context.Context, s *stream, full chan<- *batch, spare <-chan *batch) error {
	current := &batch{}
	var scanner eventScanner
	scanEvent := scanner.scan
	err := s.elements(func() error {
		if len(current.text) >= batchSize || len(current.events) >= batchSize/64 {
			select {
			case next := <-spare:
				current.moveTo(next)
				full <- next
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		text, err := s.scan(scanEvent)
		if err != nil {
			return err
		}
		current.text = append(current.text, text...)
		current.text = append(current.text, scanner.args...)
		scanner.length = int32(len(text))
		scanner.argsLength = int32(len(scanner.args))
		scanner.offset = s.offset() - int64(len(text))
		current.events = append(current.events, scanner.scannedEvent)
		return nil
	})
	full <- current
	return err
}

// moveTo replaces the events of another batch with those of b, and empties b.
func (b *batch) moveTo(other *batch) {
	other.text = append(other.text[:0], b.text...)
	other.events = append(other.events[:0], b.events...)
	b.text = b.text[:0]
	b.events = b.events[:0]
}

func (t *trace) addBatch(b *batch) error {
	var e event
	rest := b.text
	for i := range b.events {
		e.scannedEvent = &b.events[i]
		e.text = rest[:e.length+e.argsLength]
		rest = rest[len(e.text):]
		err := t.add(&e)
		if err == nil && i == len(b.events)-1 {
			err = t.budget.Spend(markerMemory*len(b.events) + len(b.text))
		}
		if err != nil {
			return unpack.At(e.offset, err)
		}
	}
	// A batch that a huge event has grown is not worth keeping at that size.
	if cap(b.text) > 4*batchSize {
		b.text = nil
	}
	return nil
}
