package rawjson

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// AppendString appends text as a string. Bytes that are not UTF-8 become U+FFFD.
func AppendString[Text ~string | ~[]byte](dst []byte, text Text) []byte {
	dst = append(dst, '"')
	start := len(dst)
	if dst = append(dst, text...); isPlain(dst[start:]) {
		return append(dst, '"')
	}
	dst, _ = jsontext.AppendQuote(dst[:start-1], text)
	return dst
}

// isPlain reports, eight bytes at a time, whether text is ASCII that needs no escape.
func isPlain(text []byte) bool {
	const each = 0x0101010101010101
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		// A byte's top bit ends up set if it is beyond ASCII, a control, a quote or a backslash.
		if (word|(word-' '*each)|((word^'"'*each)-each)|((word^'\\'*each)-each))&(0x80*each) != 0 {
			return false
		}
	}
	return !slices.ContainsFunc(text, func(b byte) bool { return b < ' ' || b >= 0x80 || b == '"' || b == '\\' })
}

// AppendKey starts the next member of the object that dst has open.
func AppendKey[Text ~string | ~[]byte](dst []byte, key Text) []byte {
	return append(AppendString(Separate(dst), key), ':')
}

// Separate appends a comma unless dst has just opened an object or an array.
func Separate(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '{' || last == '[' {
		return dst
	}
	return append(dst, ',')
}

// AppendNumber appends a number exactly, or null if it is not finite.
func AppendNumber(dst []byte, number float64) []byte {
	switch {
	case math.Abs(number) < 1<<53 && number == math.Trunc(number):
		return strconv.AppendInt(dst, int64(number), 10)
	case math.IsNaN(number) || math.IsInf(number, 0):
		return append(dst, "null"...)
	}
	return strconv.AppendFloat(dst, number, 'g', -1, 64)
}

// AppendTime appends milliseconds to the nanosecond, which is all that a profiler records.
// That is quicker and shorter than the 17 digits that moving a time between clocks leaves.
func AppendTime(dst []byte, ms float64) []byte {
	const perMillisecond = 1e6
	rounded := math.Round(ms * perMillisecond)
	if !(rounded >= 0 && rounded < 1<<53) {
		return AppendNumber(dst, ms)
	}
	ns := uint64(rounded)
	dst = strconv.AppendUint(dst, ns/perMillisecond, 10)
	fraction := ns % perMillisecond
	if fraction == 0 {
		return dst
	}
	// A leading 1 keeps the fraction's zeros, and the point takes its place.
	point := len(dst)
	dst = strconv.AppendUint(dst, perMillisecond+fraction, 10)
	dst[point] = '.'
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// AppendEdited appends an object with each value as edit appends it.
func AppendEdited(dst, object []byte, edit func(dst, key, value []byte) []byte) []byte {
	dst = append(dst, '{')
	for key, value := range Members(object) {
		dst = edit(AppendKey(dst, key), key, value)
	}
	return append(dst, '}')
}
