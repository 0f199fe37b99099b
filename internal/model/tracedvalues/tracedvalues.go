// Package tracedvalues spells the arguments that Firefox's JavaScript tracer has recorded for a call.
//
// The format is version 2 of SpiderMonkey's value summaries, which js/public/Debug.h describes. All numbers are
// little-endian. Only the asked-for call is decoded, and no more than maxEntryBytes of the buffer are read for it.
package tracedvalues

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"tokay/model"
)

const (
	knownVersion = 2
	versionBytes = 4
	// maxEntryBytes is the most that the 16 bits before an entry can give as its size.
	maxEntryBytes = 1 << 16
	// recordedArguments is how many of a call's arguments the tracer keeps.
	recordedArguments = 4
)

// In place of an offset, a sample may hold one of these codes.
const (
	expired     = -1
	noArguments = -2
)

// ErrNotRecorded is returned for a sample that holds no arguments.
var ErrNotRecorded = errors.New("no arguments were recorded")

var errDamaged = errors.New("their record is damaged")

// Reader reads the arguments of one thread. It may be used from several goroutines.
type Reader struct {
	buffer string
	// shapes lists, for each kind of object, its class followed by the names of its properties.
	shapes [][]string
}

// NewReader decodes the shapes of a thread's objects. If those are damaged, no object can be read.
func NewReader(values model.TracedValues) *Reader {
	r := &Reader{buffer: values.Buffer}
	err := json.Unmarshal(values.Shapes, &r.shapes)
	if err != nil {
		r.shapes = nil
	}
	return r
}

// Arguments returns a text for each argument, given a cell of model.Samples.Arguments. If the call had more
// than were recorded, a last text counts the rest. An error's text can follow "The arguments are not shown:".
func (r *Reader) Arguments(offset float64) ([]string, error) {
	switch {
	case offset == noArguments:
		return nil, nil
	case offset == expired:
		return nil, errors.New("the tracer's buffer had already overwritten them")
	case math.IsNaN(offset) || offset < versionBytes:
		return nil, ErrNotRecorded
	case offset > float64(len(r.buffer)):
		return nil, errDamaged
	}
	head := r.bytesAt(0, versionBytes)
	if len(head) < versionBytes {
		return nil, errDamaged
	}
	version := binary.LittleEndian.Uint32(head)
	if version != knownVersion {
		return nil, fmt.Errorf("they are in version %d of the tracer's format, and only %d is known", version, knownVersion)
	}

	d := decoder{data: r.bytesAt(int(offset), maxEntryBytes), shapes: r.shapes}
	count := d.uint32()
	var texts []string
	for range min(count, recordedArguments) {
		texts = append(texts, d.value(0))
	}
	if count > recordedArguments {
		texts = append(texts, fmt.Sprintf("and %d more", count-recordedArguments))
	}
	if d.failed {
		return nil, errDamaged
	}
	return texts, nil
}

// bytesAt decodes a part of the buffer. It returns less where the buffer ends or stops being base64.
func (r *Reader) bytesAt(offset, length int) []byte {
	start := min(offset/3*4, len(r.buffer))
	end := min((offset+length+2)/3*4, len(r.buffer))
	data, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(r.buffer[start:end], "="))
	return data[min(offset%3, len(data)):]
}
