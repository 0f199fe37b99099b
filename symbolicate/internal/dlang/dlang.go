// Package dlang makes the mangled names of the D language readable.
//
// It spells a symbol's qualified name. Types and template arguments are passed over, not spelled.
// The grammar is that of "Name Mangling" in D's Application Binary Interface (dlang.org/spec/abi.html).
package dlang

import "strings"

const (
	// maxDepth bounds the nesting of types and template instances.
	maxDepth = 200
	// maxLength bounds a name, which back references could make far longer than its symbol.
	maxLength = 1 << 16
	// stepsPerByte bounds how often a symbol is read over where the grammar needs a second try.
	stepsPerByte = 64
)

// Demangle returns a symbol's qualified name, as in "std.conv.to!(...).to". It reports false for
// any text that is not a whole D symbol.
func Demangle(symbol string) (string, bool) {
	if symbol == "_Dmain" {
		return "D main", true
	}
	p := parser{text: symbol, steps: stepsPerByte * len(symbol)}
	parts := p.mangledName()
	if p.failed || p.at != len(symbol) || len(parts) == 0 {
		return "", false
	}
	return strings.Join(parts, "."), true
}

// A parser reads a symbol from the left. After a failure it reads nothing, which ends every loop.
type parser struct {
	text   string
	at     int
	failed bool
	depth  int
	steps  int // that are left
}

// peek returns the next byte, or 0 if there is none.
func (p *parser) peek() byte {
	if p.failed || p.at >= len(p.text) {
		return 0
	}
	return p.text[p.at]
}

func (p *parser) next() byte {
	letter := p.peek()
	p.skip(1)
	return letter
}

func (p *parser) skip(count int) {
	p.steps--
	if count > len(p.text)-p.at || p.steps < 0 {
		p.failed = true
		return
	}
	p.at += count
}

func (p *parser) startsWith(prefix string) bool {
	return !p.failed && strings.HasPrefix(p.text[p.at:], prefix)
}

// eat consumes a prefix if it comes next.
func (p *parser) eat(prefix string) bool {
	found := p.startsWith(prefix)
	if found {
		p.skip(len(prefix))
	}
	return found
}

func (p *parser) expect(prefix string) {
	if !p.eat(prefix) {
		p.failed = true
	}
}

func (p *parser) atOneOf(letters string) bool { return strings.IndexByte(letters, p.peek()) >= 0 }

func isDigit(letter byte) bool { return '0' <= letter && letter <= '9' }

// number reads a decimal number. One that is larger than the symbol is cut down to just past its size.
func (p *parser) number() int {
	if !isDigit(p.peek()) {
		p.failed = true
	}
	value := 0
	for isDigit(p.peek()) {
		value = min(10*value+int(p.next()-'0'), len(p.text)+1)
	}
	return value
}

// nest counts one level of recursion. The caller defers unnest.
func (p *parser) nest() {
	p.depth++
	if p.depth > maxDepth {
		p.failed = true
	}
}

func (p *parser) unnest() { p.depth-- }

// backReference reads "Q" and a distance in base 26, and returns the position that it points at.
func (p *parser) backReference() int {
	start := p.at
	p.expect("Q")
	distance := 0
	for 'A' <= p.peek() && p.peek() <= 'Z' {
		distance = min(26*distance+int(p.next()-'A'), len(p.text))
	}
	last := p.next()
	distance = 26*distance + int(last-'a')
	if last < 'a' || last > 'z' || distance == 0 || distance > start {
		p.failed = true
		return 0
	}
	return start - distance
}

// mangledName reads "_D", a qualified name and its type, and returns the parts of the name.
func (p *parser) mangledName() []string {
	p.expect("_D")
	parts := p.qualifiedName()
	if !p.eat("Z") {
		p.eat("M") // a member function, whose type may be a back reference
		p.skipType()
	}
	return parts
}

func (p *parser) qualifiedName() []string {
	p.nest()
	defer p.unnest()
	var parts []string
	length := 0
	for p.atSymbolName() {
		if p.eat("0") { // an anonymous scope
			continue
		}
		part := p.symbolName()
		length += len(part) + 1
		p.failed = p.failed || length > maxLength
		if !isScopeNumber(part) {
			parts = append(parts, part)
		}
		p.skipEnclosingFunction()
	}
	return parts
}

// isScopeNumber recognises the parent that the compiler invents for local symbols of one name.
func isScopeNumber(part string) bool {
	digits, found := strings.CutPrefix(part, "__S")
	return found && digits != "" && strings.Trim(digits, "0123456789") == ""
}

// skipEnclosingFunction passes over the parameters that follow the name of a function, if the name
// of something inside it comes next. Otherwise they are the start of a type, and are left alone.
func (p *parser) skipEnclosingFunction() {
	if !p.atOneOf("M" + callingConventions) {
		return
	}
	start := p.at
	if p.eat("M") {
		p.skipModifiers()
	}
	p.skipParameters()
	if !p.atSymbolName() {
		p.at = start
		p.failed = p.steps < 0
	}
}

func (p *parser) atTemplate() bool { return p.startsWith("__T") || p.startsWith("__U") }

// atSymbolName tells a back reference to a name, which starts with a digit, from one to a type.
func (p *parser) atSymbolName() bool {
	if p.peek() != 'Q' {
		return isDigit(p.peek()) || p.atTemplate()
	}
	ahead := *p
	target := ahead.backReference()
	return !ahead.failed && isDigit(p.text[target])
}

func (p *parser) symbolName() string {
	if !p.atTemplate() {
		return p.identifier()
	}
	p.skip(len("__T"))
	name := p.identifier()
	p.skipTemplateArguments()
	return name + "!(...)"
}

// specialNames are how the source spells the functions that the compiler names itself.
var specialNames = map[string]string{"__ctor": "this", "__dtor": "~this", "__postblit": "this(this)"}

func (p *parser) identifier() string {
	p.nest()
	defer p.unnest()
	if p.peek() == 'Q' {
		target := p.backReference()
		resume := p.at
		p.at = target
		p.failed = p.failed || !isDigit(p.peek())
		name := p.identifier()
		p.at = resume
		return name
	}
	length := p.number()
	start := p.at
	p.skip(length)
	if p.failed || length == 0 {
		p.failed = true
		return ""
	}
	name := p.text[start:p.at]
	// Older compilers put a length before a whole template instance.
	if len(name) > len("__T") && strings.HasPrefix(name, "__T") && isDigit(name[len("__T")]) {
		p.at = start + len("__T")
		inner := p.identifier()
		p.at = start + length
		return inner + "!(...)"
	}
	if special, found := specialNames[name]; found {
		return special
	}
	return name
}
