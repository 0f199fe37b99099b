package gecko

import (
	"io"

	"tokay/internal/model/cleopatra"
	"tokay/internal/model/intern"
	"tokay/internal/model/unpack"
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
	spent    int // memory that the budget knows of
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
		f.frameIDs = map[listedFrame]int32{}
		f.stackIDs = map[listedStack]int32{}
	}
	if prefix == model.None {
		f.depth = 0
	}
	f.depth++
	stack := listedStack{int32(prefix), intern.Index(f.frameIDs, frame, &f.frames, frame)}
	return float64(intern.Index(f.stackIDs, stack, &f.stacks, stack))
}

// excess names the limit that has been passed, if one has.
func (f *frameLists) excess(budget *unpack.Budget) error {
	switch {
	case f.depth > cleopatra.MaxFrames:
		return cleopatra.ErrTooManyFrames
	case max(len(f.samples), len(f.markers)) > cleopatra.MaxRows:
		return cleopatra.ErrTooManyRows
	case len(f.stacks) > maxRows:
		return errTooManyRows
	}
	// Each row is held here, then in a table, and then in the profile.
	rows := len(f.stacks) + len(f.samples) + 2*len(f.markers) + 4*len(f.frames)
	unspent := rows*entryMemory - f.spent
	f.spent += unspent
	return budget.Spend(unspent)
}

func (f *frameLists) checkLimits(s *scanner) {
	if err := f.excess(s.budget); err != nil {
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

// readLines reads the text format of Cleopatra, as a JSON wrapper holds it.
func (f *frameLists) readLines(r io.Reader, budget *unpack.Budget) error {
	return cleopatra.Scan(r, func(lines *cleopatra.Sample) error {
		for _, name := range lines.Markers {
			f.addMarker(name, null, float64(len(f.samples)))
		}
		sample := listedSample{stack: model.None, time: lines.Time, responsiveness: lines.Responsiveness}
		for _, text := range lines.Frames {
			sample.stack = f.push(sample.stack, listedFrame{location: f.strings.add([]byte(text))})
		}
		f.samples = append(f.samples, sample)
		return f.excess(budget)
	})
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
