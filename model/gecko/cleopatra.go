package gecko

import (
	"bufio"
	"bytes"
	"io"

	"tokay/model"
)

// frameLists turns a thread of the first versions, in which every sample lists its frames,
// into the tables of the later ones.
type frameLists struct {
	strings  stringSet
	frameIDs map[listedFrame]int32
	frames   []listedFrame
	stackIDs map[listedStack]int32
	stacks   []listedStack
	samples  []listedSample
	markers  []listedMarker
	payloads payloadReader
	depth    int // of the sample being read
}

type (
	listedFrame  struct{ location, line int32 }
	listedStack  struct{ prefix, frame int32 }
	listedSample struct{ stack, time, responsiveness float64 }
	listedMarker struct{ name, time, sample float64 }
)

// push returns the stack in which prefix calls a frame.
func (f *frameLists) push(prefix float64, frame listedFrame) float64 {
	if f.frameIDs == nil {
		f.frameIDs, f.stackIDs = map[listedFrame]int32{}, map[listedStack]int32{}
	}
	if prefix == model.None {
		f.depth = 0
	}
	f.depth++
	stack := listedStack{int32(prefix), intern(f.frameIDs, frame, &f.frames, frame)}
	return float64(intern(f.stackIDs, stack, &f.stacks, stack))
}

// excess names the limit that has been passed, if one has.
func (f *frameLists) excess() error {
	switch {
	case f.depth > maxListedFrames:
		return overLimit(maxListedFrames, "frames in one sample")
	case max(len(f.samples), len(f.markers)) > maxListedRows:
		return overLimit(maxListedRows, "samples or markers in one thread of this version")
	case len(f.stacks) > maxRows:
		return errTooManyRows
	}
	return nil
}

func (f *frameLists) checkLimits(s *scanner) {
	if err := f.excess(); err != nil {
		s.fail(err)
	}
}

func newListedSample() listedSample {
	return listedSample{stack: model.None, time: null, responsiveness: null}
}

func (f *frameLists) readSamples(s *scanner) {
	for range s.elements() {
		if s.at('{') {
			sample := newListedSample()
			f.readSample(s, &sample)
			f.samples = append(f.samples, sample)
			f.checkLimits(s)
		}
	}
}

func (f *frameLists) readSample(s *scanner, sample *listedSample) {
	for key := range s.members() {
		switch key {
		case "frames":
			for range s.elements() {
				if !s.at('n') {
					sample.stack = f.push(sample.stack, f.readFrame(s))
				}
				f.checkLimits(s)
			}
		case "time":
			sample.time = s.float()
		case "responsiveness":
			sample.responsiveness = s.float()
		case "marker":
			f.readMarkers(s, float64(len(f.samples)))
		case "extraInfo":
			f.readSample(s, sample)
		}
	}
}

func (f *frameLists) readFrame(s *scanner) listedFrame {
	var location string
	var line int32
	if !s.at('{') {
		location = s.text()
	} else {
		for key := range s.members() {
			switch key {
			case "location":
				location = s.text()
			case "line":
				line = position(s.float())
			}
		}
	}
	return listedFrame{f.strings.add([]byte(location)), line}
}

// readMarkers reads the markers of a sample or, if that is null, of the thread.
func (f *frameLists) readMarkers(s *scanner, sample float64) {
	for range s.elements() {
		switch {
		case s.at('"'):
			f.addMarker(s.text(), null, sample)
		case s.at('{'):
			f.readMarker(s, sample)
		}
		f.checkLimits(s)
	}
}

func (f *frameLists) readMarker(s *scanner, sample float64) {
	name, time := "", null
	for key := range s.members() {
		switch {
		case key == "name":
			name = s.text()
		case key == "time":
			time = s.float()
		case key == "data" && s.at('{'):
			f.payloads.read(s, len(f.markers))
		}
	}
	f.addMarker(name, time, sample)
}

func (f *frameLists) addMarker(name string, time, sample float64) {
	f.markers = append(f.markers, listedMarker{float64(f.strings.add([]byte(name))), time, sample})
}

// readLines reads Cleopatra's text format, in which each line is a letter, a dash and a value.
func (f *frameLists) readLines(r io.Reader) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxValue)
	var offset int64
	for lines.Scan() {
		if err := f.excess(); err != nil {
			return &offsetError{offset: offset, cause: err}
		}
		offset += int64(len(lines.Bytes())) + 1
		if tag, value, found := bytes.Cut(lines.Bytes(), []byte("-")); found {
			f.addLine(string(tag), value)
		}
	}
	if err := lines.Err(); err != nil {
		return &offsetError{offset: offset, cause: err}
	}
	return nil
}

func (f *frameLists) addLine(tag string, value []byte) {
	switch tag {
	case "m":
		f.addMarker(string(value), null, float64(len(f.samples)))
	case "s":
		f.samples = append(f.samples, newListedSample())
	}
	if len(f.samples) == 0 {
		return
	}
	switch sample := &f.samples[len(f.samples)-1]; tag {
	case "s", "c", "l":
		sample.stack = f.push(sample.stack, listedFrame{location: f.strings.add(value)})
	case "t":
		sample.time = parseNumber(string(value))
	case "r":
		sample.responsiveness = parseNumber(string(value))
	}
}

// moveTo gives a thread what was read, if anything was.
func (f *frameLists) moveTo(t *thread) {
	if len(f.samples) == 0 && len(f.markers) == 0 {
		return
	}
	t.strings, t.payloads = f.strings.all, f.payloads
	t.frames = tableOf("frames", f.frames, map[string]func(listedFrame) float64{
		"location": func(frame listedFrame) float64 { return float64(frame.location) },
		"line":     func(frame listedFrame) float64 { return float64(frame.line) },
	})
	t.stacks = tableOf("stacks", f.stacks, map[string]func(listedStack) float64{
		"prefix": func(stack listedStack) float64 { return float64(stack.prefix) },
		"frame":  func(stack listedStack) float64 { return float64(stack.frame) },
	})
	if len(f.samples) > 0 {
		t.samples = tableOf("samples", f.samples, map[string]func(listedSample) float64{
			"stack":          func(sample listedSample) float64 { return sample.stack },
			"time":           func(sample listedSample) float64 { return sample.time },
			"responsiveness": func(sample listedSample) float64 { return sample.responsiveness },
		})
	}
	t.markers = tableOf("markers", f.markers, map[string]func(listedMarker) float64{
		"name":   func(marker listedMarker) float64 { return marker.name },
		"time":   func(marker listedMarker) float64 { return marker.time },
		"sample": func(marker listedMarker) float64 { return marker.sample },
	})
}

func (f *frameLists) thread() *thread {
	t := newThread()
	f.moveTo(t)
	t.inferProcessType()
	return t
}

func tableOf[T any](name string, rows []T, cells map[string]func(T) float64) table {
	t := table{name: name, rows: len(rows), columns: map[string]column{}}
	for key, cell := range cells {
		var c column
		for row := range rows {
			if value := cell(rows[row]); !isNull(value) {
				c.set(row, value)
			}
		}
		t.columns[key] = c
	}
	return t
}
