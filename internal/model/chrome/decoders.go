package chrome

import (
	"runtime"
	"sync"

	"github.com/go-json-experiment/json"

	"tokay/internal/crash"
	"tokay/internal/model/unpack"
)

// eventsAhead is how many events with samples may wait to be decoded.
const eventsAhead = 64

// decoders turn the events that hold samples into numbers, on every core. Their goroutines last, because a new
// one would spend a third of its time on growing its stack.
type decoders struct {
	waiting chan undecoded
	group   crash.Group

	// err is that of the event that comes first in the file, whichever goroutine finds its fault first.
	mutex     sync.Mutex
	err       error
	errOffset int64
}

// undecoded is an event's arguments, with their offset in the file and the place for their content.
type undecoded struct {
	object []byte
	offset int64
	into   *profileEvent
}

func startDecoders() *decoders {
	d := &decoders{waiting: make(chan undecoded, eventsAhead)}
	for range runtime.GOMAXPROCS(0) {
		d.group.Go(d.work)
	}
	return d
}

// work goes on after an error, so that add never blocks for good.
func (d *decoders) work() {
	for event := range d.waiting {
		err := crash.Catch(event.decode)
		if err != nil {
			d.fail(event.offset, err)
		}
	}
}

func (d *decoders) fail(offset int64, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.err == nil || offset < d.errOffset {
		d.err = err
		d.errOffset = offset
	}
}

func (u undecoded) decode() error {
	err := json.Unmarshal(u.object, u.into, lenient)
	if err != nil {
		return unpack.At(u.offset, damaged("an event with samples", err))
	}
	return nil
}

func (d *decoders) add(event undecoded) { d.waiting <- event }

// wait returns once all events are decoded. None may be added afterwards.
func (d *decoders) wait() error {
	close(d.waiting)
	d.group.Wait()
	return d.err
}
