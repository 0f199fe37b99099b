package breakpad

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"tokay/symbolicate/internal/object"
)

// chunkSize keeps a chunk in the processor's cache while it is searched for each keyword.
const chunkSize = 256 << 10

// index tells where the records that matter to a lookup are.
type index struct {
	text               []byte
	functions, publics []symbol   // by address
	files, origins     []numbered // by number
	damaged            int
}

// symbol is a FUNC or PUBLIC record.
type symbol struct {
	span
	offset int
}

// numbered is a FILE or INLINE_ORIGIN record.
type numbered struct {
	number uint64
	offset int
}

func scan(ctx context.Context, text []byte, chunkSize int) (*index, error) {
	parts := make([]index, (len(text)+chunkSize-1)/chunkSize)
	err := object.Parallel(ctx, len(parts), func(i int) error {
		parts[i] = scanChunk(chunk{text, i * chunkSize, min((i+1)*chunkSize, len(text))})
		return nil
	})
	if err != nil {
		return nil, err
	}
	byAddress := func(a, b symbol) int { return cmp.Or(cmp.Compare(a.start, b.start), a.offset-b.offset) }
	byNumber := func(a, b numbered) int { return cmp.Or(cmp.Compare(a.number, b.number), a.offset-b.offset) }
	whole := &index{
		text:      text,
		functions: merge(parts, func(p index) []symbol { return p.functions }, byAddress),
		publics:   merge(parts, func(p index) []symbol { return p.publics }, byAddress),
		files:     merge(parts, func(p index) []numbered { return p.files }, byNumber),
		origins:   merge(parts, func(p index) []numbered { return p.origins }, byNumber),
	}
	for _, part := range parts {
		whole.damaged += part.damaged
	}
	return whole, nil
}

func merge[T any](parts []index, list func(index) []T, order func(a, b T) int) []T {
	lists := make([][]T, len(parts))
	for i, part := range parts {
		lists[i] = list(part)
	}
	all := slices.Concat(lists...)
	slices.SortFunc(all, order) // one pass for what dumpers write, which is in order
	return all
}

func scanChunk(c chunk) (part index) {
	part.functions = part.symbols(c, "FUNC")
	part.publics = part.symbols(c, "PUBLIC")
	part.files = part.numbers(c, "FILE", 'F')
	part.origins = part.numbers(c, "INLINE_ORIGIN", 'G')
	return part
}

func (x *index) symbols(c chunk, keyword string) (list []symbol) {
	for offset := range c.lines(keyword, 'U') {
		r := recordAt(c.text, offset)
		if s := r.symbol(); r.bad {
			x.damaged++
		} else {
			list = append(list, symbol{s, offset})
		}
	}
	return list
}

func (x *index) numbers(c chunk, keyword string, rare byte) (list []numbered) {
	for offset := range c.lines(keyword, rare) {
		r := recordAt(c.text, offset)
		r.word()
		if number := r.decimal(); r.bad {
			x.damaged++
		} else {
			list = append(list, numbered{number, offset})
		}
	}
	return list
}

// chunk stands for the lines of a text that start in a range of offsets.
type chunk struct {
	text     []byte
	from, to int
}

// lines yields the offsets of the lines that start with a keyword. It leaps from one
// occurrence of a rare letter of the keyword to the next. Line and INLINE records, which
// are most of a file, have none of those letters, and pass at the speed of memory.
func (c chunk) lines(keyword string, rare byte) iter.Seq[int] {
	lead := strings.IndexByte(keyword, rare)
	limit := min(c.to+lead, len(c.text))
	return func(yield func(int) bool) {
		for at := c.from + lead; at < limit; at++ {
			skip := bytes.IndexByte(c.text[at:limit], rare)
			if skip < 0 {
				return
			}
			at += skip
			start := at - lead
			if start > 0 && c.text[start-1] != '\n' {
				continue
			}
			if r := (record{rest: c.text[start:]}); r.eat(keyword) && !yield(start) {
				return
			}
		}
	}
}

// lookUp returns the text of a FILE or INLINE_ORIGIN record, or nothing.
func (x *index) lookUp(list []numbered, number uint64) string {
	i, found := slices.BinarySearchFunc(list, number, func(n numbered, number uint64) int {
		return cmp.Compare(n.number, number)
	})
	if !found {
		return ""
	}
	r := recordAt(x.text, list[i].offset)
	r.word()
	r.word()
	return r.text()
}
