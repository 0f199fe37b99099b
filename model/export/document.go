package export

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/crash"
	"tokay/model/internal/rawjson"
	"tokay/model/internal/redact"
)

// These make a piece long enough to be worth a goroutine, and short enough to stay in a core's cache.
const (
	rowsPerPiece  = 4096
	textsPerPiece = 256
)

// A document is JSON as a list of pieces that can be encoded in any order. Only a few
// are in memory at once, however large the profile or any one thread of it.
type document struct {
	pieces []func(dst []byte) []byte
	text   []byte // what comes before the next piece
}

// A cell appends one row's value.
type cell func(dst []byte, row int) []byte

// A column is one array of a table.
type column struct {
	name string
	cell cell
}

func (d *document) add(text string) { d.text = append(d.text, text...) }

// addRedacted adds a value without what is to be removed from such a part of a profile.
// Text in a member that the part does not describe is treated as free text.
func (d *document) addRedacted(r *redact.Redactor, part *redact.Field, value any) {
	d.text = r.AppendValue(d.text, marshal(value), part)
}

// openObject adds an object's members and leaves it open for more.
func (d *document) openObject(r *redact.Redactor, part *redact.Field, members object) {
	d.addRedacted(r, part, members)
	d.text = d.text[:len(d.text)-1]
}

// array adds the first length cells as an array.
func (d *document) array(length int, values cell) {
	d.arrayByPiece(length, rowsPerPiece, func() cell { return values })
}

// arrayByPiece is array for long rows, or for a cell with state, of which each piece needs its own.
func (d *document) arrayByPiece(length, perPiece int, newCell func() cell) {
	d.add("[")
	for first := 0; first < length; first += perPiece {
		before := d.text
		d.text = nil
		d.pieces = append(d.pieces, func(dst []byte) []byte {
			dst = append(dst, before...)
			cell := newCell()
			for row := first; row < min(length, first+perPiece); row++ {
				if row > 0 {
					dst = append(dst, ',')
				}
				dst = cell(dst, row)
			}
			return dst
		})
	}
	d.add("]")
}

// table adds a further member to the open object. A column without a cell is left out.
// fixed is JSON for members that are not columns, each after a comma.
func (d *document) table(name string, length int, fixed string, columns ...column) {
	d.openTable(name, length, fixed, columns...)
	d.add("}")
}

// openTable is table, but leaves it open for more members.
func (d *document) openTable(name string, length int, fixed string, columns ...column) {
	d.add(`,"` + name + `":{"length":` + strconv.Itoa(length) + fixed)
	for _, column := range columns {
		if column.cell != nil {
			d.add(`,"` + column.name + `":`)
			d.array(length, column.cell)
		}
	}
}

// pieceBuffers spares each profile of a batch from growing its own.
var pieceBuffers = sync.Pool{New: func() any { return new([]byte) }}

// encodedPiece is the text of a piece, or the panic that encoding it raised.
type encodedPiece struct {
	text []byte
	err  error
}

func (d *document) encode(piece int, buffer []byte) (encoded encodedPiece) {
	encoded.err = crash.Catch(func() error {
		encoded.text = d.pieces[piece](buffer)
		return nil
	})
	return encoded
}

// write encodes the pieces in parallel and writes them in order.
func (d *document) write(ctx context.Context, w io.Writer, progress func(float64)) error {
	slots := make([]chan encodedPiece, 2*runtime.GOMAXPROCS(0))
	start := func(piece int, buffer []byte) {
		if piece < len(d.pieces) {
			go func() { slots[piece%len(slots)] <- d.encode(piece, buffer) }()
		} else {
			pieceBuffers.Put(&buffer)
		}
	}
	for i := range slots {
		slots[i] = make(chan encodedPiece, 1)
		start(i, *pieceBuffers.Get().(*[]byte))
	}
	for piece := range d.pieces {
		encoded := <-slots[piece%len(slots)]
		if err := cmp.Or(encoded.err, ctx.Err()); err != nil {
			return err
		}
		if _, err := w.Write(encoded.text); err != nil {
			return err
		}
		start(piece+len(slots), encoded.text[:0])
		progress(float64(piece) / float64(len(d.pieces)))
	}
	_, err := w.Write(d.text)
	return err
}

// object is a small part of a document, which is not worth encoding by hand.
type object = map[string]any

// marshal encodes plain data, which cannot fail. Floats go through number first.
func marshal(value any) []byte {
	text, _ := json.Marshal(value, json.Deterministic(true),
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return text
}

// number is a float that may be unknown, which is infinite or NaN in the model and null in a file.
func number(value float64) jsontext.Value { return rawjson.AppendNumber(nil, value) }

// setIfAny sets a key that is left out when there is nothing to say.
func setIfAny[T comparable](o object, key string, value T) {
	if value != *new(T) {
		o[key] = value
	}
}

func appendInt[T ~int | ~int16 | ~int32 | ~int64 | ~uint8](dst []byte, value T) []byte {
	return rawjson.AppendInt(dst, int64(value))
}

// appendIndex appends null for model.None.
func appendIndex[T ~int16 | ~int32](dst []byte, index T) []byte {
	if index < 0 {
		return append(dst, "null"...)
	}
	return appendInt(dst, index)
}

// appendKnown appends null for 0, the model's unknown line, column or size.
func appendKnown[T ~int32 | ~uint64](dst []byte, value T) []byte {
	if value <= 0 {
		return append(dst, "null"...)
	}
	return strconv.AppendUint(dst, uint64(value), 10)
}

func constant(text string) cell {
	return func(dst []byte, _ int) []byte { return append(dst, text...) }
}

// floats is the cell of a column from its row first on, or nil if there is no such column.
func floats[T float32 | float64](values []T, first int, encode func([]byte, float64) []byte) cell {
	if values == nil {
		return nil
	}
	return func(dst []byte, row int) []byte { return encode(dst, float64(values[first+row])) }
}
