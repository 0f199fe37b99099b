package gecko

import (
	"tokay/internal/model/intern"
	"tokay/model"
	"tokay/model/internal/rawjson"
)

// Mozilla's mozsystemmonitor streams a processed profile as JSON lines, and a job that times out
// leaves the file in that form. Each line is an object with a "type". The first is the "meta", a
// "thread" has no markers yet, and each "marker" belongs to the thread before it and has its name as text.

// firstLineSize is how far into the first line its type is looked for.
const firstLineSize = 64 << 10

func isJSONLines(head []byte) bool { return lineType(head) == "meta" }

func lineType(line []byte) string { return rawjson.Text(rawjson.Get(line, "type")) }

// jsonLines reads all lines. After an error it returns what the lines before it held.
func (d *decoder) jsonLines() document {
	p := newProcess()
	p.meta = d.meta()
	delete(p.meta.Rest, "type")
	var current *streamedThread
	for d.peek() == '{' {
		// The type may be a line's last key, so each line is read twice.
		line := d.capture(d.skip)
		switch lineType(line) {
		case "thread":
			d.count(threadMemory)
			d.readInside(line, func() { current = newStreamedThread(d.thread()) })
			p.threads = append(p.threads, current.thread)
		case "marker":
			if current != nil {
				d.readInside(line, func() { d.streamedMarker(current) })
			}
		}
	}
	d.finish()
	p.complete["threads"] = true
	return document{process: p}
}

// readInside runs read on a value that the decoder has just passed.
func (d *decoder) readInside(value []byte, read func()) {
	outer := d.scanner
	d.scanner = outer.inner(value, outer.offset()-int64(len(value)))
	read()
	inner := d.scanner
	d.scanner = outer
	if inner.err != nil && outer.err == nil {
		outer.fail(inner.err)
		outer.err = inner.err // It has its own offset.
	}
}

// streamedThread is a thread whose markers arrive one by one.
type streamedThread struct {
	*thread
	names map[string]int32 // their indexes among the thread's strings
}

func newStreamedThread(t *thread) *streamedThread {
	if len(t.strings) == 0 {
		t.strings = []string{"(root)"} // The thread's only function points at the first string.
	}
	t.markers = table{name: "markers", columns: map[string]column{}}
	t.payloads = payloadReader{}
	return &streamedThread{thread: t, names: map[string]int32{}}
}

func (d *decoder) streamedMarker(t *streamedThread) {
	row := t.markers.rows
	set := func(key string, value float64) {
		cells := t.markers.columns[key]
		if !isNull(value) && len(cells.numbers) <= row {
			d.setCell(&cells, row, value)
		}
		t.markers.columns[key] = cells
	}
	name := ""
	for key := range d.members() {
		switch key {
		case "name":
			name = d.text()
		case "startTime", "endTime", "phase", "category":
			set(key, d.float())
		case "data":
			if d.at('{') {
				t.payloads.read(d.scanner, row)
			}
		}
	}
	set("name", float64(intern.Index(t.names, name, &t.strings, name)))
	set("phase", float64(phaseOf(t.markers.columns["startTime"].at(row), t.markers.columns["endTime"].at(row))))
	d.addRows(&t.markers, row+1)
}

// phaseOf serves a marker that states no phase.
func phaseOf(start, end float64) model.Phase {
	switch {
	case isNull(end):
		return model.Instant
	case isNull(start):
		return model.IntervalEnd
	}
	return model.Interval
}
