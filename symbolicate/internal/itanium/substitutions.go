package itanium

// A substitution is an earlier part of the symbol, to which a later one may refer by its number.
type substitution struct {
	term
	// A part that holds template parameters is read again at each use, since they may then stand for
	// something else.
	hasParameters bool
	start, end    int
	grammar       grammar
}

// grammar is how a part of a symbol is read.
type grammar bool

const (
	asType   grammar = false
	asPrefix grammar = true
)

// A mark is where a part starts.
type mark struct{ at, uses int }

func (p *parser) mark() mark { return mark{p.at, p.uses} }

// remember numbers the part that has just been read.
func (p *parser) remember(t term, start mark, grammar grammar) {
	if !p.rereading {
		p.seen = append(p.seen, substitution{t, p.uses > start.uses, start.at, p.at, grammar})
	}
}

var abbreviations = [256]term{
	't': {left: "std"},
	'a': {left: "std::allocator", ownName: "allocator"},
	'b': {left: "std::basic_string", ownName: "basic_string"},
	// These four are spelled in full before a constructor. Without an ownName, that is declined.
	's': {left: "std::string"},
	'i': {left: "std::istream"},
	'o': {left: "std::ostream"},
	'd': {left: "std::iostream"},
}

func (p *parser) substitution() term {
	p.expect("S")
	if isLower(p.peek()) {
		known := abbreviations[p.take(1)[0]]
		if known.left == "" {
			p.decline()
		}
		return known
	}
	number := p.substitutionNumber()
	if number >= len(p.seen) {
		return p.decline()
	}
	if p.seen[number].hasParameters {
		return p.reread(p.seen[number])
	}
	return p.seen[number].term
}

// substitutionNumber is like index, in base 36.
func (p *parser) substitutionNumber() int {
	if p.accept("_") {
		return 0
	}
	number := 0
	for c := p.peek(); (isDigit(c) || isUpper(c)) && number < maxSteps; c = p.peek() {
		digit := c - '0'
		if isUpper(c) {
			digit = c - 'A' + 10
		}
		number = 36*number + int(digit)
		p.at++
	}
	p.expect("_")
	return number + 1
}

func (p *parser) reread(s substitution) term {
	p.step()
	at, wasRereading := p.at, p.rereading
	p.at, p.rereading = s.start, true
	var t term
	if s.grammar == asPrefix {
		t = p.prefix(s.end).term
	} else {
		t = p.anyType()
	}
	if p.at != s.end {
		p.decline()
	}
	p.at, p.rereading = at, wasRereading
	return t
}
