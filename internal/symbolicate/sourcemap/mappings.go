package sourcemap

import (
	"bytes"
	"context"
	"errors"
	"math"
)

const (
	digitBits    = 5
	continuation = 1 << digitBits
	notDigit     = 0xff
)

// digitValues holds the value of each base64 digit.
var digitValues = func() (values [256]byte) {
	for i := range values {
		values[i] = notDigit
	}
	for value, digit := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") {
		values[digit] = byte(value)
	}
	return values
}()

// The fields of a segment, in their order.
const (
	columnField = iota
	sourceField
	originalLineField
	originalColumnField
	nameField
	fieldCount
)

// lineDecoder holds the running sums of a part's fields, each of which is written as a difference.
type lineDecoder struct {
	*part
	sums [fieldCount]int64
	// bounds holds for each field the first value that is too large.
	bounds [fieldCount]int64
}

var fieldErrors = [fieldCount]error{
	errors.New("a column is out of range"),
	errors.New("a segment names a source that the map does not list"),
	errors.New("an original line is out of range"),
	errors.New("an original column is out of range"),
	errors.New("a segment has a name that the map does not list"),
}

// decode checks a part's mappings, and shows the collector the segments of the lines that it wants.
func (p *part) decode(ctx context.Context, c *collector) error {
	const anyCount = math.MaxInt32 + 1
	const linesBetweenChecks = 1024
	d := lineDecoder{part: p}
	d.bounds = [fieldCount]int64{anyCount, int64(p.sources), anyCount, anyCount, int64(p.names)}
	line := int64(p.offset.Line)
	firstColumn := int64(p.offset.Column)
	for text := range bytes.SplitSeq(p.mappings, []byte(";")) {
		if line%linesBetweenChecks == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if len(text) > 0 {
			if err := d.decodeLine(text, firstColumn, c, c.startLine(line)); err != nil {
				return damagedf("in the mappings of line %d, %w", line+1, err)
			}
		}
		line++
		firstColumn = 0
	}
	return nil
}

func (d *lineDecoder) decodeLine(text []byte, firstColumn int64, c *collector, wanted bool) error {
	d.sums[columnField] = 0
	for at := 0; at <= len(text); at++ {
		fields := 0
		for ; at < len(text) && text[at] != ','; fields++ {
			if fields == fieldCount {
				return errors.New("a segment has more than 5 fields")
			}
			// Most numbers have one digit.
			number := uint64(digitValues[text[at]])
			at++
			if number >= continuation {
				var err error
				number, at, err = longNumber(text, at-1)
				if err != nil {
					return err
				}
			}
			sum := d.sums[fields] + signed(number)
			if sum < 0 || sum >= d.bounds[fields] {
				return fieldErrors[fields]
			}
			d.sums[fields] = sum
		}
		if fields != 1 && fields < nameField {
			return errors.New("a segment has neither 1, 4 nor 5 fields")
		}
		if wanted {
			c.add(d.segment(fields, firstColumn))
		}
	}
	return nil
}

// signed takes the sign from a number's lowest bit.
func signed(number uint64) int64 {
	sign := -int64(number & 1)
	return (int64(number>>1) ^ sign) - sign
}

// longNumber reads a base64 VLQ, and returns the index after it.
func longNumber(text []byte, start int) (number uint64, end int, err error) {
	shift := 0
	for at := start; at < len(text) && text[at] != ','; at++ {
		digit := digitValues[text[at]]
		if digit == notDigit {
			return 0, 0, errors.New("a character is not a base64 digit")
		}
		// Any number of zero digits may follow, so the shift stops growing once it is past 32 bits.
		number |= uint64(digit%continuation) << shift
		shift = min(shift+digitBits, 40)
		if number > math.MaxUint32 {
			return 0, 0, errors.New("a number has more than 32 bits")
		}
		if digit < continuation {
			return number, at + 1, nil
		}
	}
	return 0, 0, errors.New("a number is cut off")
}

func (d *lineDecoder) segment(fields int, firstColumn int64) Segment {
	segment := Segment{Exists: true, Column: int32(min(firstColumn+d.sums[columnField], math.MaxInt32))}
	if fields == 1 {
		return segment
	}
	segment.Mapped = true
	segment.Source = int32(d.firstSource) + int32(d.sums[sourceField])
	segment.Original = Position{int32(d.sums[originalLineField]), int32(d.sums[originalColumnField])}
	segment.name = -1
	if fields > nameField {
		segment.name = int32(d.firstName) + int32(d.sums[nameField])
	}
	return segment
}
