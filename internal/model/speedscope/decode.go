package speedscope

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/model/importing"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// maxValue keeps every time and every sum of weights finite. It is that of a 64-bit counter.
const maxValue = 1 << 64

// file is all that a file says. Its keys may come in any order, so nothing is converted until its end.
type file struct {
	builder *importing.Builder
	decoder *jsontext.Decoder

	exporter     string
	frames       []frame
	beganFrames  bool
	hasFrames    bool
	profiles     []*profile
	stacks       importing.PendingStacks // whose frames are indexes into frames
	highestFrame int32
	origin       float64 // where the first profile that has times starts, in ms
}

type frame struct {
	Name   string  `json:"name"`
	File   string  `json:"file"`
	Line   float64 `json:"line"`
	Column float64 `json:"col"`
}

// profile is one thread. Its values are in its own unit.
type profile struct {
	kind, name, unit string
	start, end       float64

	// A sampled profile has a weight for each stack. An evented one has the value at which each began to be open.
	stacks          []importing.PendingStack
	weights, begins []float64
}

type event struct {
	Type  string  `json:"type"`
	At    float64 `json:"at"`
	Frame float64 `json:"frame"`
}

// decode keeps what was complete when an error came.
func (f *file) decode(content io.Reader) error {
	limited := &valueLimit{source: content}
	f.decoder = jsontext.NewDecoder(limited, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	limited.decoder = f.decoder
	err := f.eachMember(func(key string) error {
		switch key {
		case "exporter":
			return json.UnmarshalDecode(f.decoder, &f.exporter)
		case "shared":
			return f.eachMember(f.sharedMember)
		case "profiles":
			return f.eachElement(f.addProfile)
		}
		return f.decoder.SkipValue()
	})
	if err == nil {
		// Reading on to the end checks the checksum of a gzip stream.
		_, err = io.Copy(io.Discard, content)
	}
	if err != nil {
		return unpack.At(f.decoder.InputOffset(), plainError(err))
	}
	return nil
}

// valueLimit keeps the decoder, which holds a whole string in memory, from holding one past the limit.
type valueLimit struct {
	source  io.Reader
	decoder *jsontext.Decoder
	count   int64
}

var errTooLong = unpack.OverLimit(unpack.MaxValue, "bytes in one value")

func (l *valueLimit) Read(p []byte) (int, error) {
	if l.count-l.decoder.InputOffset() > unpack.MaxValue {
		return 0, errTooLong
	}
	n, err := l.source.Read(p)
	l.count += int64(n)
	return n, err
}

var errWrongKind = errors.New("of the wrong kind")

// plainError leaves out the decoder's words about itself and about Go's types.
func plainError(err error) error {
	mismatch, isMismatch := errors.AsType[*json.SemanticError](err)
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, unpack.ErrCutOff):
		return unpack.ErrCutOff
	case isSyntax:
		return fmt.Errorf("the JSON is invalid: %w", syntax.Err)
	case isMismatch:
		return fmt.Errorf("the value at %.100q is %w", mismatch.JSONPointer, errWrongKind)
	}
	return err
}

func (f *file) eachMember(visit func(key string) error) error {
	return f.eachUntil('{', '}', func() error {
		key, err := f.decoder.ReadToken()
		if err != nil {
			return err
		}
		return visit(key.String())
	})
}

func (f *file) eachElement(visit func() error) error { return f.eachUntil('[', ']', visit) }

func (f *file) eachUntil(opening, closing jsontext.Kind, visit func() error) error {
	_, err := f.readToken(opening)
	for err == nil && f.decoder.PeekKind() != closing {
		err = visit()
	}
	if err == nil {
		_, err = f.readToken(closing)
	}
	return err
}

func (f *file) readToken(wanted jsontext.Kind) (jsontext.Token, error) {
	token, err := f.decoder.ReadToken()
	if err == nil && token.Kind() != wanted {
		err = &json.SemanticError{JSONPointer: f.decoder.StackPointer()}
	}
	return token, err
}

func (f *file) readNumber() (float64, error) {
	token, err := f.readToken('0')
	if err != nil {
		return 0, err
	}
	number, err := token.Float()
	if err != nil {
		return 0, errTooLarge
	}
	return number, checkValue(number)
}

// readBound reads a profile's start or end, which dotnet-trace and PerfView put in quotes.
func (f *file) readBound() (float64, error) {
	if f.decoder.PeekKind() != '"' {
		return f.readNumber()
	}
	var number float64
	err := json.UnmarshalDecode(f.decoder, &number, json.StringifyNumbers(true))
	return number, cmp.Or(err, checkValue(number))
}

var errTooLarge = errors.New("a number is too large")

func checkValue(number float64) error {
	if math.Abs(number) > maxValue {
		return errTooLarge
	}
	return nil
}

func (f *file) sharedMember(key string) error {
	if key != "frames" {
		return f.decoder.SkipValue()
	}
	f.beganFrames = true
	err := f.eachElement(func() error {
		var next frame
		err := json.UnmarshalDecode(f.decoder, &next)
		if err != nil {
			return err
		}
		f.frames = append(f.frames, next)
		return f.builder.Charge(importing.RowMemory + len(next.Name) + len(next.File))
	})
	f.hasFrames = err == nil
	return err
}

func (f *file) addProfile() error {
	if len(f.profiles) == importing.MaxThreads {
		return importing.ErrTooManyThreads
	}
	p := &profile{}
	err := f.eachMember(func(key string) error { return f.profileMember(p, key) })
	if err != nil {
		return err
	}
	f.profiles = append(f.profiles, p)
	return f.builder.Charge(importing.ThreadMemory)
}

func (f *file) profileMember(p *profile, key string) error {
	var err error
	switch key {
	case "type":
		err = json.UnmarshalDecode(f.decoder, &p.kind)
	case "name":
		err = json.UnmarshalDecode(f.decoder, &p.name)
	case "unit":
		err = json.UnmarshalDecode(f.decoder, &p.unit)
	case "startValue":
		p.start, err = f.readBound()
	case "endValue":
		p.end, err = f.readBound()
	case "samples":
		err = f.eachElement(func() error { return f.addSample(p) })
	case "weights":
		err = f.eachElement(func() error { return f.addWeight(p) })
	case "events":
		err = f.eachElement(func() error { return f.addEvent(p) })
	default:
		err = f.decoder.SkipValue()
	}
	return err
}

func (f *file) addSample(p *profile) error {
	stack := importing.PendingStack(model.None)
	known := f.stacks.Len()
	depth := 0
	err := f.eachElement(func() error {
		depth++
		if depth > importing.MaxDepth {
			return importing.ErrTooDeep
		}
		index, err := f.readNumber()
		if err == nil {
			stack, err = f.call(stack, index)
		}
		return err
	})
	if err != nil {
		return err
	}
	p.stacks = append(p.stacks, stack)
	return f.builder.Charge((1 + f.stacks.Len() - known) * importing.RowMemory)
}

// call returns the stack in which a caller calls the frame with an index.
func (f *file) call(caller importing.PendingStack, index float64) (importing.PendingStack, error) {
	if index < 0 || index > math.MaxInt32 || index != math.Floor(index) {
		return model.None, fmt.Errorf("there is no frame %v", index)
	}
	f.highestFrame = max(f.highestFrame, int32(index))
	return f.stacks.Add(caller, int32(index)), nil
}

func (f *file) addWeight(p *profile) error {
	const memory = 16
	weight, err := f.readNumber()
	if err != nil {
		return err
	}
	if weight < 0 {
		return fmt.Errorf("a weight is negative: %v", weight)
	}
	p.weights = append(p.weights, weight)
	return f.builder.Charge(memory)
}

func (f *file) addEvent(p *profile) error {
	var next event
	err := json.UnmarshalDecode(f.decoder, &next)
	if err != nil {
		return err
	}
	open := importing.PendingStack(model.None)
	if len(p.begins) > 0 {
		open = p.stacks[len(p.stacks)-1]
		if next.At < p.begins[len(p.begins)-1] {
			return fmt.Errorf("the event at %v comes after a later one", next.At)
		}
	}
	open, err = f.apply(next, open)
	if err != nil {
		return err
	}
	p.stacks = append(p.stacks, open)
	p.begins = append(p.begins, next.At)
	return errors.Join(checkValue(next.At), f.builder.Charge(2*importing.RowMemory))
}

// apply returns the stack that is open after an event.
func (f *file) apply(e event, open importing.PendingStack) (importing.PendingStack, error) {
	switch {
	case e.Type == "O":
		return f.call(open, e.Frame)
	case e.Type != "C":
		return model.None, fmt.Errorf("an event has the type %.20q, which is neither O nor C", e.Type)
	case open == model.None:
		return model.None, fmt.Errorf("the event at %v closes frame %v, but none is open", e.At, e.Frame)
	}
	top, caller := f.stacks.Top(open)
	if float64(top) != e.Frame {
		return model.None, fmt.Errorf("the event at %v closes frame %v, but frame %d was opened last", e.At, e.Frame, top)
	}
	return caller, nil
}
