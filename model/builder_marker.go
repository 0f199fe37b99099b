package model

import "tokay/internal/model/intern"

// MarkerRow is one row for a MarkerBuilder. Of Start and End, only those that Phase uses are read.
type MarkerRow struct {
	Name       string
	Phase      Phase
	Start, End float64
	Category   CategoryID

	// Payload is a JSON object, or nothing. Type repeats the value of its key "type".
	Payload []byte
	Type    string
}

// MarkerBuilder collects one thread's markers, for Thread.Markers. The zero value is ready for use.
type MarkerBuilder struct {
	markers        Markers
	strings, types map[string]int32
}

// Add appends a row.
func (b *MarkerBuilder) Add(row MarkerRow) {
	if b.strings == nil {
		b.strings = map[string]int32{}
		b.types = map[string]int32{}
	}
	switch row.Phase {
	case Instant, IntervalStart:
		row.End = row.Start
	case IntervalEnd:
		row.Start = row.End
	}
	m := &b.markers
	payloadType := int32(None)
	if row.Type != "" {
		payloadType = intern.Index(b.types, row.Type, &m.Types, row.Type)
	}
	m.Name = append(m.Name, intern.Index(b.strings, row.Name, &m.Strings, row.Name))
	m.Start = append(m.Start, row.Start)
	m.End = append(m.End, row.End)
	m.Phase = append(m.Phase, row.Phase)
	m.Category = append(m.Category, row.Category)
	m.Type = append(m.Type, payloadType)
	m.Payloads.Append(row.Payload)
}

// Markers returns the rows that were added. The MarkerBuilder must not be used again.
func (b *MarkerBuilder) Markers() Markers { return b.markers }
