// Package itanium is a fast path for demangling the common C++ symbols of Unix.
//
// The library that Tokay demangles with builds a tree, and copies a part of it for every substitution.
// That took a third of the time of a DWARF lookup. This package spells each part as it reads it, so a
// substitution is only a string. It declines whatever is rare, such as expressions, and for the rest it
// gives exactly the library's text.
//
// The grammar is in section 5.1 of the Itanium C++ ABI (itanium-cxx-abi.github.io/cxx-abi/abi.html).
package itanium

import (
	"strings"
	"sync"
	"unsafe"
)

// Substitutions let a short symbol take exponential time and space, so a symbol past these is declined.
const (
	maxSteps   = 1 << 14
	maxScratch = 4 << 20
)

// Demangle spells the symbol of a function. It reports false for any symbol that it declines.
func Demangle(symbol string) (name string, ok bool) {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	*p = parser{symbol: symbol, scratch: p.scratch[:0], seen: p.seen[:0], pending: p.pending[:0], lists: p.lists[:0]}
	p.expect("_Z")
	name = p.function(false)
	if p.declined || p.at < len(symbol) {
		return "", false
	}
	return strings.Clone(name), true
}

// parsers keeps their memory from one symbol to the next.
var parsers = sync.Pool{New: func() any { return new(parser) }}

// A parser reads one symbol. Once it has declined, it sees no more input, so every loop ends.
type parser struct {
	symbol   string
	at       int
	declined bool
	steps    int

	scope
	seen      []substitution
	rereading bool // Nothing is added to seen meanwhile.

	scratch []byte // holds all text, and is only appended to
	pending []term // the items of the lists that are being read
	lists   []term // the items of the finished ones
}

func (p *parser) decline() term {
	p.declined = true
	return term{}
}

// step counts one more part of the symbol.
func (p *parser) step() {
	p.steps++
	if p.steps > maxSteps {
		p.decline()
	}
}

// peek returns the next byte, or 0 if there is none.
func (p *parser) peek() byte {
	if p.declined || p.at >= len(p.symbol) {
		return 0
	}
	return p.symbol[p.at]
}

func (p *parser) sees(code string) bool {
	return !p.declined && strings.HasPrefix(p.symbol[p.at:], code)
}

// accept passes over a code if it comes next.
func (p *parser) accept(code string) bool {
	if !p.sees(code) {
		return false
	}
	p.at += len(code)
	return true
}

func (p *parser) expect(code string) {
	if !p.accept(code) {
		p.decline()
	}
}

// take returns the next bytes.
func (p *parser) take(count int) string {
	if p.declined || count > len(p.symbol)-p.at {
		p.decline()
		return ""
	}
	p.at += count
	return p.symbol[p.at-count : p.at]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// digits returns the one or more digits that come next.
func (p *parser) digits() string {
	start := p.at
	for isDigit(p.peek()) {
		p.at++
	}
	if p.at == start {
		p.decline()
	}
	return p.symbol[start:p.at]
}

func (p *parser) number() int {
	const maxDigits = 6
	digits := p.digits()
	if len(digits) > maxDigits {
		p.decline()
		return 0
	}
	number := 0
	for _, digit := range []byte(digits) {
		number = 10*number + int(digit-'0')
	}
	return number
}

// index reads "_" as 0, "0_" as 1, and so on.
func (p *parser) index() int {
	if p.accept("_") {
		return 0
	}
	number := p.number()
	p.expect("_")
	return number + 1
}

// join concatenates without allocating. The result is valid until the parser reads another symbol.
func (p *parser) join(parts ...string) string {
	start := len(p.scratch)
	for _, part := range parts {
		p.write(part)
	}
	return p.writtenSince(start)
}

func (p *parser) write(text string) {
	if len(p.scratch)+len(text) > maxScratch {
		p.decline()
		return
	}
	p.scratch = append(p.scratch, text...)
}

func (p *parser) writtenSince(start int) string {
	text := p.scratch[start:]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// finishList returns the items that have been pending since there were only so many.
func (p *parser) finishList(before int) []term {
	start := len(p.lists)
	p.lists = append(p.lists, p.pending[before:]...)
	p.pending = p.pending[:before]
	return p.lists[start:]
}

// writeList puts commas between the items, and leaves out empty packs.
func (p *parser) writeList(items []term) {
	separator := ""
	for i := range items {
		if items[i].left != "" {
			p.write(separator)
			p.write(items[i].left)
			if items[i].kind == function {
				p.write(" ")
			}
			p.write(items[i].right)
			separator = ", "
		}
	}
}

// enclose spells a list between two texts.
func (p *parser) enclose(before string, items []term, after string) string {
	start := len(p.scratch)
	p.write(before)
	p.writeList(items)
	p.write(after)
	return p.writtenSince(start)
}
