package cli

import (
	"strconv"

	"tokay/internal/app/report"
	"tokay/model/analysis"
)

func origin(labels analysis.Labels, fn *analysis.Function) string { return report.PlaceOf(labels, fn) }

// startJSON is where a function starts, as far as that is known.
type startJSON struct {
	File   string `json:"file,omitempty"`
	Line   int32  `json:"line,omitzero"`
	Column int32  `json:"column,omitzero"`
}

func startOf(fn *analysis.Function) startJSON { return startJSON{fn.File, fn.Line, fn.Column} }

// appendTo appends the members to an object that has some already, for output that is streamed.
func (s startJSON) appendTo(object []byte) []byte {
	if s.File != "" {
		object = appendQuoted(append(object, `,"file":`...), s.File)
	}
	if s.Line != 0 {
		object = strconv.AppendInt(append(object, `,"line":`...), int64(s.Line), 10)
	}
	if s.Column != 0 {
		object = strconv.AppendInt(append(object, `,"column":`...), int64(s.Column), 10)
	}
	return object
}
