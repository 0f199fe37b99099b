package perfdata

import (
	"cmp"
	"context"
	"errors"
	"io"

	"tokay/internal/model/unpack"
	"tokay/internal/model/unwind"
)

var errChanged = errors.New("the file has changed while it was read")

// unwinding is the second reading of a recording, which gives the samples with stack bytes their callers.
type unwinding struct {
	*recording
	wanted []bool // for each event
	queue  *unwind.Queue[int]

	next   int // the index of the next sample
	frames []link
	err    error // the first from deliver
}

// needs reports whether a choice shows the stacks of an event.
func (c *choice) needs(index int, e *event) bool {
	return c.includes[index] || c.withWaits && e.marksSwitches()
}

// stackBytes returns the most that a sample of the choice has saved.
func (r *recording) stackBytes(shown *choice) int {
	most := 0
	for index, e := range r.events {
		if shown.needs(index, e) && unwind.ArchOfPerfMask(e.userRegisters) != nil {
			most = max(most, int(e.stackBytes))
		}
	}
	return most
}

func (r *recording) unwind(ctx context.Context, shown *choice, options Options) error {
	if r.stackBytes(shown) == 0 {
		return nil
	}
	content, err := options.Reopen()
	if err != nil {
		return err
	}
	u := &unwinding{recording: r}
	for index, e := range r.events {
		u.wanted = append(u.wanted, shown.needs(index, e))
	}
	in := &input{reader: content.Reader}
	h, err := readHeader(in)
	if err != nil {
		return unpack.At(in.offset, err)
	}
	u.queue = unwind.NewQueue(ctx, options.Binaries, u.deliver)
	err = walkRecords(in, h.recordsEnd, u.addRecord)
	err = cmp.Or(err, u.queue.Finish(), u.err)
	switch {
	case err != nil:
		return unpack.At(in.offset, err)
	case u.next < len(r.samples):
		return errChanged
	}
	return nil
}

// addRecord ends the walk after the last sample that the scan has kept, which may lie before a cut.
func (u *unwinding) addRecord(rec record) error {
	if rec.kind != recordSample {
		return nil
	}
	_, found := u.ofSample(rec.body)
	switch {
	case !found:
		return nil
	case u.next == len(u.samples):
		return errChanged
	}
	err := cmp.Or(u.addSample(u.next, rec.body), u.err)
	u.next++
	if err == nil && u.next == len(u.samples) {
		return io.EOF
	}
	return err
}

func (u *unwinding) addSample(index int, body []byte) error {
	s := &u.samples[index]
	if !s.hasStackBytes || !u.wanted[s.event] {
		return nil
	}
	e := u.events[s.event]
	parsed, err := e.parseSample(body)
	if err != nil || parsed.origin != s.origin {
		return errChanged
	}
	u.queue.Add(index, &unwind.Sample{
		Registers: unwind.ArchOfPerfMask(e.userRegisters).PerfRegisters(e.userRegisters, parsed.registers),
		Stack:     parsed.stack,
		Mappings:  s.userSpace,
	})
	return nil
}

func (u *unwinding) deliver(index int, frames []unwind.Frame) {
	if len(frames) == 0 || u.err != nil {
		return
	}
	u.frames = u.frames[:0]
	for _, frame := range frames {
		u.frames = append(u.frames, link{pc: frame.Address, isReturn: frame.Return, stop: frame.Stop})
	}
	known := len(u.chains.links)
	u.samples[index].user = u.chains.add(u.frames, &u.chains.lastUser)
	u.err = u.spendOnLinks(known)
}
