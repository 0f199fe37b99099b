package chrome

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// event is one event of a trace. Its fields are JSON values in the stream's buffer, and empty if absent.
type event struct {
	name, category, phase []byte
	pid, tid              []byte
	id, id2, scope        []byte
	// These are in microseconds. The last two are on the clock that runs only while the thread has a CPU.
	ts, dur, tts, tdur []byte

	// args holds the members of "args", each with a comma after it. Those of "args.data" are among them.
	args []byte
}

// scan reads the event at a position, in the manner of the functions in scan.go. Any other value is an empty event.
func (e *event) scan(text []byte, at int) int {
	*e = event{args: e.args[:0]}
	if byteAt(text, at) != '{' {
		return skipValue(text, at, 0)
	}
	at, more := firstItem(text, at, '}')
	for more {
		key, start := readKey(text, at)
		if string(key) == "args" && byteAt(text, start) == '{' {
			at, more = nextItem(text, e.scanArgs(text, start, true), '}')
			continue
		}
		end := skipValue(text, start, 0)
		if end == invalid {
			return invalid
		}
		e.set(key, text[start:end])
		at, more = nextItem(text, end, '}')
	}
	return at
}

func (e *event) set(key, value []byte) {
	switch string(key) {
	case "name":
		e.name = value
	case "cat":
		e.category = value
	case "ph":
		e.phase = value
	case "pid":
		e.pid = value
	case "tid":
		e.tid = value
	case "id":
		e.id = value
	case "id2":
		e.id2 = value
	case "scope":
		e.scope = value
	case "ts":
		e.ts = value
	case "dur":
		e.dur = value
	case "tts":
		e.tts = value
	case "tdur":
		e.tdur = value
	}
}

func (e *event) scanArgs(text []byte, at int, isOutermost bool) int {
	at, more := firstItem(text, at, '}')
	for more {
		key, start := readKey(text, at)
		if isOutermost && string(key) == "data" && byteAt(text, start) == '{' {
			at, more = nextItem(text, e.scanArgs(text, start, false), '}')
			continue
		}
		end := skipValue(text, start, 0)
		if end == invalid {
			return invalid
		}
		e.addArg(key, text[start:end])
		at, more = nextItem(text, end, '}')
	}
	return at
}

func (e *event) addArg(key []byte, value jsontext.Value) {
	e.args = append(e.args, '"')
	keyStart := len(e.args)
	e.args = append(e.args, key...)
	if isReservedKey(key) {
		e.args[keyStart] -= 'a' - 'A'
	}
	isIndented := len(value) > 1 && value[0] != '"' && isSpace(value[1])
	if isIndented {
		value = value.Clone()
		_ = value.Compact(lenient) // The value has been checked.
	}
	e.args = append(e.args, '"', ':')
	e.args = append(e.args, value...)
	e.args = append(e.args, ',')
}

// isReservedKey reports whether a key has a meaning of its own in a marker's payload. An argument of
// such a name gets a capital letter.
func isReservedKey(key []byte) bool {
	switch string(key) {
	case "type", "category", "startTime", "endTime", "interval", "innerWindowID", "stack", "cause":
		return true
	}
	return false
}

// decodeArgs fills a struct from the event's arguments. See isReservedKey for their names.
func (e *event) decodeArgs(into any) error {
	object := make([]byte, 0, len(e.args)+2)
	object = append(object, '{')
	object = append(object, bytes.TrimSuffix(e.args, []byte(","))...)
	object = append(object, '}')
	return json.Unmarshal(object, into, lenient)
}

// microsecondsPerMs converts the file's times to the model's.
const microsecondsPerMs = 1000

// milliseconds converts a time in microseconds, which some writers quote. It returns NaN for anything else.
func milliseconds(value []byte) float64 { return parseNumber(unquote(value)) / microsecondsPerMs }
