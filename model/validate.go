package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Validate checks what all code that uses a Profile relies on: every index points into its table,
// the columns of a table are equally long, callers come before the stacks that they call, and
// samples are in order of time. It reads each column once, and does not look into payloads.
func (p *Profile) Validate() error {
	err := cmp.Or(
		p.Meta.validate(),
		p.validateCategories(),
		validateEach("library", p.Libs, (*Lib).validate),
		validateEach("function", p.Funcs, p.validateFunc),
		validateEach("frame", p.Frames, p.validateFrame),
		p.validateStacks(),
		validateEach("thread", p.Threads, p.validateThread),
		validateEach("counter", p.Counters, p.validateCounter),
		validateEach("overhead", p.Overheads, p.validateOverhead),
		validateOriginals("function", p.Originals.Funcs, len(p.Funcs), len(p.Sources)),
		validateOriginals("frame", p.Originals.Frames, len(p.Frames), len(p.Sources)),
	)
	if err != nil {
		return fmt.Errorf("the profile is inconsistent: %w", err)
	}
	return nil
}

func validateEach[T any](what string, items []T, validate func(*T) error) error {
	for i := range items {
		err := validate(&items[i])
		if err != nil {
			return fmt.Errorf("%s %d: %w", what, i, err)
		}
	}
	return nil
}

func (m *Meta) validate() error {
	if !isFinite(m.Interval) || m.Interval <= 0 {
		return fmt.Errorf("its interval is %v", m.Interval)
	}
	if !isFinite(m.Start) || !isFinite(m.End) || m.Start > m.End {
		return fmt.Errorf("it spans from %v to %v", m.Start, m.End)
	}
	return nil
}

func (p *Profile) validateCategories() error {
	if !slices.ContainsFunc(p.Categories, isGrey) {
		return errors.New("it has no grey category")
	}
	for id, category := range p.Categories {
		if len(category.Subcategories) == 0 {
			return fmt.Errorf("category %d has no subcategory", id)
		}
	}
	return nil
}

func (l *Lib) validate() error {
	if l.Saved == nil {
		return nil
	}
	return checkLength("saved names", len(l.Saved.Locations), len(l.Addresses))
}

func (p *Profile) validateFunc(function *Func) error {
	switch {
	case function.Kind > Unnamed:
		return fmt.Errorf("there is no kind %d", function.Kind)
	case function.Kind == Native:
		return checkIndex("library", function.Lib, len(p.Libs))
	case function.Lib != None:
		return errors.New("only a native function has a library")
	}
	return nil
}

func (p *Profile) validateFrame(frame *Frame) error {
	err := p.validateFrameTarget(frame)
	if err != nil || frame.Category == None {
		return err
	}
	err = checkIndex("category", frame.Category, len(p.Categories))
	if err != nil {
		return err
	}
	return checkIndex("subcategory", frame.Subcategory, len(p.Categories[frame.Category].Subcategories))
}

func (p *Profile) validateFrameTarget(frame *Frame) error {
	if frame.Lib == None {
		return checkIndex("function", frame.Func, len(p.Funcs))
	}
	if frame.Func != None {
		return errors.New("it has both a function and a library")
	}
	err := checkIndex("library", frame.Lib, len(p.Libs))
	if err != nil {
		return err
	}
	return checkIndex("address", frame.Address, len(p.Libs[frame.Lib].Addresses))
}

func (p *Profile) validateStacks() error {
	for id, parent := range p.Stacks.Parent {
		if parent < None || int(parent) >= id {
			return fmt.Errorf("stack %d has the caller %d, which does not come before it", id, parent)
		}
	}
	return cmp.Or(
		checkLength("stacks' frames", len(p.Stacks.Frame), len(p.Stacks.Parent)),
		checkIndexes("frame", p.Stacks.Frame, 0, len(p.Frames)),
	)
}

func (p *Profile) validateThread(thread *Thread) error {
	for _, samples := range thread.sampleTables() {
		err := p.validateSamples(samples)
		if err != nil {
			return err
		}
	}
	err := validateOffCPU(thread.OffCPU)
	if err != nil {
		return err
	}
	return p.validateMarkers(&thread.Markers)
}

func (p *Profile) validateSamples(s *Samples) error {
	rows := len(s.Stack)
	if rows > 0 && s.Unit != UnitSamples && s.Unit != UnitMilliseconds && s.Unit != UnitBytes && !s.Unit.IsCount() {
		return fmt.Errorf("there is no unit %q", s.Unit)
	}
	return cmp.Or(
		checkLength("samples' times", len(s.Time), rows),
		checkOptionalLength("samples' weights", s.Weight, rows),
		checkOptionalLength("samples' CPU use", s.CPU, rows),
		checkOptionalLength("samples' event delays", s.EventDelay, rows),
		checkOptionalLength("samples' responsiveness", s.Responsiveness, rows),
		checkOptionalLength("samples' arguments", s.Arguments, rows),
		checkOptionalLength("allocations' addresses", s.Address, rows),
		checkOptionalLength("allocations' threads", s.AllocatingThread, rows),
		checkIndexes("stack", s.Stack, None, len(p.Stacks.Parent)),
		checkTimeOrder(s.Time),
		checkFinite("weight", s.Weight),
	)
}

func (p *Profile) validateMarkers(m *Markers) error {
	rows := m.Len()
	return cmp.Or(
		checkLength("markers' starts", len(m.Start), rows),
		checkLength("markers' ends", len(m.End), rows),
		checkLength("markers' phases", len(m.Phase), rows),
		checkLength("markers' categories", len(m.Category), rows),
		checkLength("markers' types", len(m.Type), rows),
		checkOptionalLength("markers' threads", m.TID, rows),
		// Payloads beyond the last row are never read.
		checkLength("markers' payloads", min(m.Payloads.rows(), rows), rows),
		checkIndexes("string", m.Name, 0, len(m.Strings)),
		checkIndexes("phase", m.Phase, 0, int(IntervalEnd)+1),
		checkIndexes("category", m.Category, 0, len(p.Categories)),
		checkIndexes("payload type", m.Type, None, len(m.Types)),
		checkFinite("marker's start", m.Start),
		checkFinite("marker's end", m.End),
		p.validateCauses(m),
	)
}

func (p *Profile) validateCauses(m *Markers) error {
	previous := int32(None)
	for _, cause := range m.Causes {
		err := cmp.Or(checkIndex("marker", cause.Row, m.Len()), checkIndex("stack", cause.Stack, len(p.Stacks.Parent)))
		if err != nil {
			return err
		}
		if cause.Row <= previous {
			return fmt.Errorf("the stack of marker %d is out of order", cause.Row)
		}
		previous = cause.Row
	}
	return nil
}

func (p *Profile) validateCounter(c *Counter) error {
	return cmp.Or(
		checkIndex("thread", c.MainThread, len(p.Threads)),
		checkLength("counts", len(c.Count), len(c.Time)),
		checkOptionalLength("operations", c.Operations, len(c.Time)),
		checkTimeOrder(c.Time),
	)
}

func (p *Profile) validateOverhead(o *Overhead) error {
	rows := len(o.Time)
	return cmp.Or(
		checkIndex("thread", o.MainThread, len(p.Threads)),
		checkLength("locking", len(o.Locking), rows),
		checkLength("marker cleaning", len(o.MarkerCleaning), rows),
		checkLength("counters", len(o.Counters), rows),
		checkLength("threads", len(o.Threads), rows),
	)
}

func validateOriginals[ID ~int32](what string, positions map[ID]SourcePosition, count, sources int) error {
	for id, position := range positions {
		err := cmp.Or(checkIndex(what, id, count), checkIndex("source", position.Source, sources))
		if err != nil {
			return fmt.Errorf("an original position: %w", err)
		}
	}
	return nil
}

type index interface {
	~int | ~int16 | ~int32 | ~uint8
}

func checkIndex[I index](what string, value I, count int) error {
	if int(value) < 0 || int(value) >= count {
		return fmt.Errorf("there is no %s %d", what, value)
	}
	return nil
}

// checkIndexes checks a column of indexes. The lowest allowed is None if a cell may be absent, and else 0.
func checkIndexes[I index](what string, column []I, lowest, count int) error {
	for _, value := range column {
		if int(value) < lowest || int(value) >= count {
			return checkIndex(what, value, count)
		}
	}
	return nil
}

func checkLength(what string, length, rows int) error {
	if length != rows {
		return fmt.Errorf("the column of %s has %d cells for %d rows", what, length, rows)
	}
	return nil
}

func checkOptionalLength[T any](what string, column []T, rows int) error {
	if column == nil {
		return nil
	}
	return checkLength(what, len(column), rows)
}

func checkTimeOrder(times []float64) error {
	previous := math.Inf(-1)
	for row, time := range times {
		if !isFinite(time) {
			return fmt.Errorf("a time is %v", time)
		}
		if time < previous {
			return fmt.Errorf("the time of row %d is out of order", row)
		}
		previous = time
	}
	return nil
}

func checkFinite(what string, column []float64) error {
	for _, value := range column {
		if !isFinite(value) {
			return fmt.Errorf("a %s is %v", what, value)
		}
	}
	return nil
}

func isFinite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }
