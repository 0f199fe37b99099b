package model

// Payloads holds each marker row's data as JSON, undecoded until someone looks at it.
type Payloads struct {
	text []byte
	ends []int
}

// Append adds the next row's payload, which is empty if the row has none.
func (p *Payloads) Append(payload []byte) {
	p.text = append(p.text, payload...)
	p.ends = append(p.ends, len(p.text))
}

// At returns a row's payload, a JSON object without its stack, or nothing.
// The caller must not change the bytes.
func (p *Payloads) At(row int) []byte {
	start := 0
	if row > 0 {
		start = p.ends[row-1]
	}
	return p.text[start:p.ends[row]]
}
