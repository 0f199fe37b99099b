package perfdata

import (
	"errors"
	"math"

	"tokay/internal/model/unpack"
)

const (
	magic          = "PERFILE2"
	bigEndianMagic = "2ELIFREP"

	pipeHeaderSize = 16
	fileHeaderSize = 104
	sectionSize    = 16
	// maxSection bounds each part of a file that is held whole: what precedes the records, and a feature.
	maxSection = 64 << 20
)

var errHeader = damaged("its header contradicts itself")

// section is a part of a file.
type section struct{ offset, size uint64 }

func (f *fields) section() section { return section{offset: f.u64(), size: f.u64()} }

// of returns the section's bytes, given the file's first ones.
func (s section) of(start []byte) ([]byte, bool) {
	f := fields{rest: start}
	f.bytes(s.offset)
	data := f.bytes(s.size)
	return data, !f.short
}

// header is what comes before the records. A pipe has all of that among its records.
type header struct {
	events []*event
	// recordsEnd is noEnd for a pipe, and for a file that is unfinished.
	recordsEnd int64
	// unfinished is set if perf was stopped before it wrote the size of the records.
	unfinished bool
	// features has a bit for each feature that follows the records.
	features []byte
}

// readHeader leaves the input at the first record.
func readHeader(in *input) (header, error) {
	start, err := in.read(pipeHeaderSize)
	if err != nil {
		return header{}, err
	}
	f := fields{rest: start}
	if string(f.bytes(8)) != magic {
		return header{}, errors.New("this perf.data is from a big-endian machine; open the output of perf script instead")
	}
	if f.u64() == pipeHeaderSize {
		return header{recordsEnd: noEnd}, nil
	}
	rest, err := in.read(fileHeaderSize - pipeHeaderSize)
	if err != nil {
		return header{}, err
	}
	start = append(start, rest...)

	f = fields{rest: rest}
	entrySize := f.u64()
	attributes := f.section()
	records := f.section()
	f.section() // The types of events, which perf no longer writes.
	switch {
	case records.offset < fileHeaderSize || records.size > math.MaxInt64/2:
		return header{}, errHeader
	case records.offset > maxSection:
		return header{}, unpack.OverLimit(maxSection, "bytes before the first record")
	case attributes.offset > records.offset:
		return header{}, errors.New("its events are described after its records; open the output of perf script instead")
	}
	h := header{recordsEnd: int64(records.offset + records.size), features: f.rest}
	if records.size == 0 {
		h.recordsEnd = noEnd
		h.unfinished = true
	}
	rest, err = in.read(records.offset - fileHeaderSize)
	if err != nil {
		return header{}, err
	}
	h.events, err = readEvents(append(start, rest...), attributes, entrySize)
	return h, err
}

// readEvents reads a table in which each event's attributes are followed by the place of its IDs.
func readEvents(start []byte, attributes section, entrySize uint64) ([]*event, error) {
	table, ok := attributes.of(start)
	if !ok || entrySize <= sectionSize {
		return nil, errHeader
	}
	if uint64(len(table))/entrySize > maxEvents {
		return nil, errTooManyEvents
	}
	var events []*event
	idBytes := 0
	for f := (fields{rest: table}); len(f.rest) > 0; {
		described := f.bytes(entrySize - sectionSize)
		ids, ok := f.section().of(start)
		idBytes += len(ids)
		if !ok || f.short || idBytes > len(start) {
			return nil, errHeader
		}
		events = append(events, parseEvent(described, ids))
	}
	return events, nil
}
