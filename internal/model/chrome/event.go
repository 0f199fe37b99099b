package chrome

import (
	"bytes"
	"slices"

	"tokay/internal/model/jsonword"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// field is one of the members of an event.
type field uint8

const (
	otherField field = iota
	nameField
	categoryField
	phaseField
	pidField
	tidField
	idField
	id2Field
	scopeField
	argsField
	// These are in microseconds. The last two are on the clock that runs only while the thread has a CPU.
	timeField
	durationField
	cpuClockField
	cpuDurationField
	fieldCount
)

var fieldsByKey = map[string]field{
	"name": nameField, "cat": categoryField, "ph": phaseField, "pid": pidField, "tid": tidField,
	"id": idField, "id2": id2Field, "scope": scopeField, "args": argsField,
	"ts": timeField, "dur": durationField, "tts": cpuClockField, "tdur": cpuDurationField, "s": otherField,
}

// scannedEvent says where the values of an event's fields lie in its text.
type scannedEvent struct {
	fields             [fieldCount]struct{ start, end int32 }
	length, argsLength int32
	offset             int64 // in the file
}

// event is one event of a trace.
type event struct {
	*scannedEvent
	text []byte // its JSON, and then its args
}

// get returns a field's JSON, which is empty if the event lacks it.
func (e *event) get(f field) []byte { return e.text[e.fields[f].start:e.fields[f].end] }

// args returns the members of "args", each with a comma after it. Those of "args.data" are among them.
func (e *event) args() []byte { return e.text[e.length:] }

// eventScanner holds what it has found in the latest event.
type eventScanner struct {
	scannedEvent
	args []byte
	// keyAfter holds the key that last followed each field. A writer keeps to one order, so it will again.
	keyAfter [fieldCount]shortKey
}

// scan reads the event at a position, in the manner of the functions in scan.go. Any other value is an empty event.
func (e *eventScanner) scan(text []byte, at int) int {
	e.scannedEvent = scannedEvent{}
	e.args = e.args[:0]
	if byteAt(text, at) != '{' {
		return skipValue(text, at, 0)
	}
	opening := at
	at, more := firstItem(text, at, '}')
	f := otherField
	for more {
		var start int
		expected := &e.keyAfter[f]
		if expected.isAt(text, at) {
			f, start = expected.field, skipSpace(text, at+expected.length)
		} else {
			f, start = readField(text, at, expected)
		}
		var end int
		switch first := byteAt(text, start); {
		case first == '"':
			end = skipString(text, start)
		case isDigit(first):
			end = skipNumber(text, start)
		case first == '{' && f == argsField:
			end = e.scanArgs(text, start, true)
		default:
			end = skipValue(text, start, 0)
		}
		e.fields[f].start = int32(start - opening)
		e.fields[f].end = int32(end - opening)
		if byteAt(text, end) == ',' {
			at = skipSpace(text, end+1)
		} else {
			at, more = nextItem(text, end, '}')
		}
	}
	return at
}

// shortKey is a key that fits in a word with its quotes and its colon. The zero value stands for none.
type shortKey struct {
	word, mask uint64
	length     int
	field      field
}

// shortKeys lets one comparison take the place of scanning a key and looking it up. keySlot gives the index.
var shortKeys = func() (keys [256]shortKey) {
	for key, f := range fieldsByKey {
		var spelled [8]byte
		length := copy(spelled[:], `"`+key+`":`)
		word := jsonword.At(spelled[:])
		if key != "id2" { // It would take the slot of "id".
			keys[keySlot(word)] = shortKey{word, 1<<(8*length) - 1, length, f}
		}
	}
	return keys
}()

// keySlot mixes the two bytes after the quote.
func keySlot(word uint64) byte { return byte(word>>8)<<5 + byte(word>>16) }

// isAt reports whether the key stands at a position.
func (k *shortKey) isAt(text []byte, at int) bool {
	return at <= len(text)-8 && jsonword.At(text[at:])&k.mask == k.word && k.length > 0
}

// readField is readKey for the members of an event. It puts a short key in found.
func readField(text []byte, at int, found *shortKey) (f field, value int) {
	if at <= len(text)-8 {
		known := &shortKeys[keySlot(jsonword.At(text[at:]))]
		if known.isAt(text, at) {
			*found = *known
			return known.field, skipSpace(text, at+known.length)
		}
	}
	key, value := readKey(text, at)
	return fieldsByKey[string(key)], value
}

func (e *eventScanner) scanArgs(text []byte, at int, isOutermost bool) int {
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

func (e *eventScanner) addArg(key []byte, value jsontext.Value) {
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
func (e *event) decodeArgs(into any) error { return json.Unmarshal(e.argsObject(), into, lenient) }

// argsObject returns a copy of the event's arguments, as a JSON object.
func (e *event) argsObject() []byte {
	return slices.Concat([]byte("{"), bytes.TrimSuffix(e.args(), []byte(",")), []byte("}"))
}

// microsecondsPerMs converts the file's times to the model's.
const microsecondsPerMs = 1000

// milliseconds converts a time in microseconds, which some writers quote. It returns NaN for anything else.
func milliseconds(value []byte) float64 { return parseNumber(unquote(value)) / microsecondsPerMs }
