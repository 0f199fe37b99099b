package chrome

import (
	"cmp"
	"runtime"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"tokay/internal/crash"
	"tokay/internal/model/unpack"
)

// eventsAhead is how many events with samples may wait to be decoded.
const eventsAhead = 64

// decoders turn the events that hold samples into numbers, on every core. Their goroutines last, because a new
// one would spend a third of its time on growing its stack.
type decoders struct {
	waiting chan undecoded
	group   errgroup.Group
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
func (d *decoders) work() error {
	var first error
	for event := range d.waiting {
		err := crash.Catch(event.decode)
		first = cmp.Or(first, err)
	}
	return first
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
	return d.group.Wait()
}
