package tracedvalues

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// A value starts with a byte whose low half is one of these types. Its high half holds flags.
const (
	typeDouble    = 0x0
	typeInt       = 0x1
	typeBoolean   = 0x2
	typeUndefined = 0x3
	typeNull      = 0x4
	typeHole      = 0x5 // a missing element of an array
	typeString    = 0x6
	typeSymbol    = 0x7
	typeBigInt    = 0x9
	typeObject    = 0xc
	typeAccessor  = 0xf // followed by a getter and a setter
)

// numberFollows is the flags of a number that is too large to be held in them.
const numberFollows = 0xf

// maxDepth bounds how deep values may lie within each other. The tracer's lie at most three deep.
const maxDepth = 4

// decoder reads one entry. After a failure it returns zeros, so its callers need check only once.
type decoder struct {
	data   []byte
	shapes [][]string
	failed bool
}

func (d *decoder) take(length int) []byte {
	if length > len(d.data) {
		d.fail()
		return make([]byte, 8)
	}
	taken := d.data[:length]
	d.data = d.data[length:]
	return taken
}

func (d *decoder) fail() string {
	d.failed = true
	d.data = nil
	return ""
}

func (d *decoder) uint8() uint8   { return d.take(1)[0] }
func (d *decoder) uint16() uint16 { return binary.LittleEndian.Uint16(d.take(2)) }
func (d *decoder) uint32() uint32 { return binary.LittleEndian.Uint32(d.take(4)) }

// text reads a string, whose first 16 bits hold its encoding and its length. Long ones are cut.
func (d *decoder) text() string {
	const latin1, utf16, lengthBits, mostLetters = 0, 1, 14, 60
	head := int(d.uint16())
	length := head & (1<<lengthBits - 1)
	// These decoders replace what is malformed, and do not fail.
	var decoded []byte
	switch head >> lengthBits {
	case latin1:
		decoded, _ = charmap.ISO8859_1.NewDecoder().Bytes(d.take(length))
	case utf16:
		decoded, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(d.take(2 * length))
	default:
		decoded = d.take(length)
	}
	return printable(string(decoded), mostLetters)
}

// printable escapes a page's text so that it stays on one line, and cuts it to a number of letters.
func printable(text string, mostLetters int) string {
	letters := []rune(text)
	if len(letters) > mostLetters {
		text = string(letters[:mostLetters]) + "…"
	}
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// value spells a value as a console would.
func (d *decoder) value(depth int) string {
	head := d.uint8()
	flags := head >> 4
	if d.failed || depth > maxDepth {
		return d.fail()
	}
	switch head & 0xf {
	case typeDouble:
		if flags != numberFollows {
			return "0"
		}
		return spellDouble(math.Float64frombits(binary.LittleEndian.Uint64(d.take(8))))
	case typeInt:
		if flags != numberFollows {
			return strconv.Itoa(int(flags) - 1)
		}
		return strconv.Itoa(int(int32(d.uint32())))
	case typeBoolean:
		return strconv.FormatBool(flags != 0)
	case typeUndefined:
		return "undefined"
	case typeNull:
		return "null"
	case typeHole:
		return "<empty>"
	case typeString:
		return `"` + d.text() + `"`
	case typeSymbol:
		if flags&1 != 0 {
			return "Symbol()"
		}
		return "Symbol(" + d.text() + ")"
	case typeBigInt:
		return d.text() + "n"
	case typeObject:
		return d.object(flags, depth)
	case typeAccessor:
		d.value(depth + 1)
		d.value(depth + 1)
		return "<accessor>"
	}
	return d.fail()
}

func spellDouble(number float64) string {
	const largestInDigits = 1e21
	switch {
	case math.IsInf(number, 0):
		return strings.TrimPrefix(strconv.FormatFloat(number, 'g', -1, 64), "+") + "inity"
	case math.Abs(number) >= 1 && math.Abs(number) < largestInDigits:
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return strconv.FormatFloat(number, 'g', -1, 64)
}
