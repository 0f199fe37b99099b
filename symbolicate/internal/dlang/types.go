package dlang

import "strings"

const (
	callingConventions = "FUWRY"
	basicTypes         = "vghstiklmfdeopjqrcbauwn"
	// functionAttributes each follow an "N".
	functionAttributes = "abcdefijlm"
)

func (p *parser) skipModifiers() {
	for p.atOneOf("xyO") || p.startsWith("Ng") {
		p.eat("N")
		p.skip(1)
	}
}

func (p *parser) skipType() {
	p.nest()
	defer p.unnest()
	p.skipModifiers()
	if p.peek() == 'Q' {
		p.backReference()
		return
	}
	if p.atOneOf(callingConventions) {
		p.skipParameters()
		p.skipType()
		return
	}
	switch letter := p.next(); letter {
	case 'A', 'P', 'D': // an array, a pointer or a delegate
		p.skipType()
	case 'G': // an array of fixed length
		p.number()
		p.skipType()
	case 'H': // an associative array
		p.skipType()
		p.skipType()
	case 'C', 'S', 'E', 'T', 'I': // a type with a name
		p.qualifiedName()
	case 'B': // a tuple
		for count := p.number(); count > 0 && !p.failed; count-- {
			p.skipParameter()
		}
	case 'N': // a vector, or else "noreturn"
		if !p.eat("n") {
			p.expect("h")
			p.skipType()
		}
	case 'z': // an integer of 128 bits
		p.skip(1)
	default:
		p.failed = p.failed || strings.IndexByte(basicTypes, letter) < 0
	}
}

// skipParameters passes over a function's type up to its return type.
func (p *parser) skipParameters() {
	if !p.atOneOf(callingConventions) {
		p.failed = true
	}
	p.skip(1)
	for p.atFunctionAttribute() {
		p.skip(2)
	}
	for !p.failed && !p.atOneOf("XYZ") {
		p.skipParameter()
	}
	p.skip(1)
}

func (p *parser) atFunctionAttribute() bool {
	return p.peek() == 'N' && p.at+1 < len(p.text) && strings.IndexByte(functionAttributes, p.text[p.at+1]) >= 0
}

func (p *parser) skipParameter() {
	// The storage classes are scope, in, out, ref, lazy and return.
	for p.atOneOf("MIJKL") || p.startsWith("Nk") {
		p.eat("N")
		p.skip(1)
	}
	p.skipType()
}

func (p *parser) skipTemplateArguments() {
	for !p.failed && p.peek() != 'Z' {
		p.eat("H") // it matches a specialisation
		switch p.next() {
		case 'T':
			p.skipType()
		case 'V':
			isMap := p.atAssociativeArray()
			p.skipType()
			p.skipValue(isMap)
		case 'S':
			p.skipSymbol()
		case 'X': // a name in another language's mangling
			p.skip(p.number())
		default:
			p.failed = true
		}
	}
	p.skip(1)
}

func (p *parser) atAssociativeArray() bool {
	ahead := *p
	ahead.skipModifiers()
	if ahead.peek() == 'Q' {
		ahead.at = ahead.backReference()
	}
	return ahead.peek() == 'H'
}

func (p *parser) skipSymbol() {
	if p.startsWith("_D") {
		p.mangledName()
	} else {
		p.qualifiedName()
	}
}

// skipValue passes over a constant. In an associative array each element is a key and a value.
func (p *parser) skipValue(isMap bool) {
	p.nest()
	defer p.unnest()
	if isDigit(p.peek()) {
		p.number()
		return
	}
	switch p.next() {
	case 'n': // null
	case 'i', 'N':
		p.number()
	case 'e':
		p.skipFloat()
	case 'c':
		p.skipFloat()
		p.expect("c")
		p.skipFloat()
	case 'a', 'w', 'd': // a string, as two digits for each byte
		length := p.number()
		p.expect("_")
		p.skip(2 * length)
	case 'A', 'S': // an array or a structure
		count := p.number()
		if isMap {
			count *= 2
		}
		for ; count > 0 && !p.failed; count-- {
			p.skipValue(false)
		}
	case 'f':
		p.skipSymbol()
	default:
		p.failed = true
	}
}

func (p *parser) skipFloat() {
	for _, special := range []string{"NAN", "INF", "NINF"} {
		if p.startsWith(special) {
			p.skip(len(special))
			return
		}
	}
	p.eat("N")
	for p.atOneOf("0123456789ABCDEF") {
		p.skip(1)
	}
	p.expect("P")
	p.eat("N")
	p.number()
}
