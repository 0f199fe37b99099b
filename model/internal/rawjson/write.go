package rawjson

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"tokay/internal/ascii"

	"github.com/go-json-experiment/json/jsontext"
)

// each repeats a byte throughout a word when multiplied by it.
const each = 0x0101010101010101

// AppendString appends text as a string. Bytes that are not UTF-8 become U+FFFD.
func AppendString[Text ~string | ~[]byte](dst []byte, text Text) []byte {
	dst = append(dst, '"')
	start := len(dst)
	if dst = append(dst, text...); ascii.NeedsNoEscape(dst[start:]) {
		return append(dst, '"')
	}
	dst, _ = jsontext.AppendQuote(dst[:start-1], text)
	return dst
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
		return AppendInt(dst, int64(number))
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
	dst = AppendInt(dst, int64(ns/perMillisecond))
	if ns%perMillisecond == 0 {
		return dst
	}
	// The point takes the place of the two zeros that a fraction of six digits begins with.
	digits := eightDigits(ns % perMillisecond)
	size := 7 - bits.LeadingZeros64(digits)/8
	return appendWord(dst, (digits|'0'*each)>>16<<8|'.', size)
}

// AppendInt is strconv.AppendInt in base 10, without a loop or a copy for up to eight digits.
func AppendInt(dst []byte, number int64) []byte {
	switch {
	case number < 0 || number >= 1e8:
		return strconv.AppendInt(dst, number, 10)
	case number < 10:
		return append(dst, '0'+byte(number))
	}
	digits := eightDigits(uint64(number))
	zeros := bits.TrailingZeros64(digits) / 8
	return appendWord(dst, (digits|'0'*each)>>(8*zeros), 8-zeros)
}

// eightDigits puts one digit in each byte of a little-endian word, by halving three times over.
func eightDigits(number uint64) uint64 {
	fours := number/1e4 | number%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x0000007f0000007f // divides each half by 100
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f000f000f000f // divides each quarter by 10
	return tens | (twos-10*tens)<<8
}

// appendWord appends the first size bytes of a little-endian word, and may overwrite dst's spare capacity.
func appendWord(dst []byte, word uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(dst, word)[:len(dst)+size]
}

// AppendEdited appends an object with each value as edit appends it.
func AppendEdited(dst, object []byte, edit func(dst, key, value []byte) []byte) []byte {
	dst = append(dst, '{')
	for key, value := range Members(object) {
		dst = edit(AppendKey(dst, key), key, value)
	}
	return append(dst, '}')
}
