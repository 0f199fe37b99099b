// Package msvc makes Microsoft's mangled names readable.
//
// Microsoft publishes no grammar for them. The package works on strings alone.
package msvc

import (
	"strconv"
	"strings"
)

// Back-references let a short symbol spell an enormous name, so both nesting and the text
// that they repeat are limited.
const (
	maxDepth    = 200
	maxRepeated = 1 << 18
)

// Demangle spells a symbol that starts with "?" as its qualified name and, for a function,
// its parameters. Access, calling conventions and the return type are left out.
// It reports false for any other text, and for string literals and type descriptors.
func Demangle(raw string) (string, bool) {
	p := parser{rest: raw}
	name, _ := p.symbol()
	if p.failed || p.rest != "" {
		return "", false
	}
	return name, true
}

// parser consumes a symbol from the left. Failing empties the input, which ends every loop.
type parser struct {
	rest     string
	failed   bool
	depth    int
	repeated int
	seen     backrefs
}

func (p *parser) fail() {
	p.failed, p.rest = true, ""
}

func (p *parser) eat(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) expect(prefix string) {
	if !p.eat(prefix) {
		p.fail()
	}
}

// until reports whether a list goes on, and consumes its closing "@" if not.
func (p *parser) until() bool {
	return !p.failed && !p.eat("@")
}

func (p *parser) peek() byte {
	if p.rest == "" {
		return 0
	}
	return p.rest[0]
}

func (p *parser) next() byte {
	if p.rest == "" {
		p.fail()
		return 0
	}
	c := p.rest[0]
	p.rest = p.rest[1:]
	return c
}

func (p *parser) atDigit() bool {
	return p.peek() >= '0' && p.peek() <= '9'
}

// since returns what was consumed since the input was start.
func (p *parser) since(start string) string {
	return start[:len(start)-len(p.rest)]
}

// nest counts one level of recursion; the caller defers unnest.
func (p *parser) nest() {
	if p.depth++; p.depth > maxDepth {
		p.fail()
	}
}

func (p *parser) unnest() { p.depth-- }

// repeat accounts for text that appears once more without being in the input.
func (p *parser) repeat(text string) string {
	if p.repeated += len(text); p.repeated > maxRepeated {
		p.fail()
		return ""
	}
	return text
}

// magnitude reads a digit, standing for 1 to 10, or hexadecimal in the letters A to P.
func (p *parser) magnitude() (n uint64) {
	if p.atDigit() {
		return uint64(p.next()-'0') + 1
	}
	for p.until() {
		digit := p.next() - 'A'
		if digit > 15 {
			p.fail()
		}
		n = n<<4 | uint64(digit)
	}
	return n
}

func (p *parser) number() string {
	if p.eat("?") {
		return "-" + strconv.FormatUint(p.magnitude(), 10)
	}
	return strconv.FormatUint(p.magnitude(), 10)
}

// offsets reads displacements, whose sign is either written or wrapped into 32 bits.
func (p *parser) offsets(count int) []string {
	list := make([]string, count)
	for i := range list {
		sign := int32(1)
		if p.eat("?") {
			sign = -1
		}
		list[i] = strconv.Itoa(int(sign * int32(p.magnitude())))
	}
	return list
}
