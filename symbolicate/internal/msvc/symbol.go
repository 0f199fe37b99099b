package msvc

import "strings"

// symbol reads a whole symbol, and also returns the last part of its name.
func (p *parser) symbol() (text string, last identifier) {
	p.nest()
	defer p.unnest()
	p.expect("?")
	switch {
	case p.eat("?__E"):
		return p.staticHelper("dynamic initializer"), last
	case p.eat("?__F"):
		return p.staticHelper("dynamic atexit destructor"), last
	case p.eat("?_9"):
		return p.virtualCallThunk(), last
	}
	last = p.identifier()
	scopes := p.scopes()
	p.eat("$$h") // marks ARM64EC code
	switch {
	case p.atVariable():
		p.variable()
		return p.qualify(scopes, last, ""), last
	case p.eat("6") || p.eat("7"):
		return p.qualify(scopes, last, "") + p.tableOwner(), last
	case p.eat("9"): // extern "C", whose parameters are not recorded
		return p.qualify(scopes, last, ""), last
	}
	f := p.function()
	return f.spell(p.qualify(scopes, last, f.result.String())), last
}

func (p *parser) atVariable() bool {
	return p.peek() >= '0' && p.peek() <= '4'
}

// variable skips a variable's storage class and type.
func (p *parser) variable() {
	p.next()
	p.dataType()
	p.pointerModifiers()
	if _, member := p.qualifiers(); member {
		p.typeName()
	}
}

// tableOwner reads which base class a virtual table serves.
func (p *parser) tableOwner() string {
	p.qualifiers()
	var path []string
	for p.until() {
		path = append(path, p.typeName())
	}
	if path == nil {
		return ""
	}
	return "{for `" + strings.Join(path, "'s `") + "'}"
}

// staticHelper reads a function that constructs or destroys a static variable.
func (p *parser) staticHelper(purpose string) string {
	member := p.eat("?")
	last := p.identifier()
	name := p.qualify(p.scopes(), last, "")
	if p.atVariable() {
		p.variable()
		p.expect("@")
		if member {
			p.expect("@")
		}
	}
	return p.function().spell("`" + purpose + " for '" + name + "''")
}

func (p *parser) virtualCallThunk() string {
	class := p.typeName()
	p.expect("$B")
	slot := p.number()
	p.expect("A")
	p.next() // the calling convention
	return thunkMark + class + "::`vcall'{" + slot + ", {flat}}"
}

const thunkMark = "[thunk]: "

// function is what follows a function's name.
type function struct {
	signature
	adjustment string // how a thunk changes "this"
}

func (f function) spell(name string) string {
	if f.adjustment != "" {
		name = thunkMark + name + f.adjustment
	}
	return name + f.parameters
}

func (p *parser) function() (f function) {
	p.eat("$$J0") // extern "C"
	adjust := func(kind string, count int) {
		f.adjustment = "`" + kind + "{" + strings.Join(p.offsets(count), ", ") + "}'"
	}
	hasThis := true
	switch class := p.next(); class {
	case 'A', 'B', 'E', 'F', 'I', 'J', 'M', 'N', 'Q', 'R', 'U', 'V':
	case 'C', 'D', 'K', 'L', 'S', 'T', 'Y', 'Z':
		hasThis = false
	case 'G', 'H', 'O', 'P', 'W', 'X':
		adjust("adjustor", 1)
	case '$':
		kind, count := "vtordisp", 2
		if p.eat("R") {
			kind, count = "vtordispex", 4
		}
		p.next() // the access
		adjust(kind, count)
	default:
		p.fail()
	}
	f.signature = p.signature(hasThis)
	return f
}
