package msvc

import (
	"regexp"
	"slices"
	"strings"
)

// backrefs are the first ten names and parameter types, which a digit repeats.
// Each template's arguments start afresh.
type backrefs struct {
	names      []seenName
	parameters []string
}

type seenName struct{ mangled, text string }

const maxBackrefs = 10

func (p *parser) remember(mangled, text string) string {
	known := slices.ContainsFunc(p.seen.names, func(n seenName) bool { return n.mangled == mangled })
	if !known && len(p.seen.names) < maxBackrefs {
		p.seen.names = append(p.seen.names, seenName{mangled, text})
	}
	return text
}

// identifier is one part of a qualified name.
type identifier struct {
	mangled   string
	name      string
	arguments string // of a template, with the angle brackets
	operator  string // the code of an operator, whose name may depend on its class or type
}

func (p *parser) identifier() (id identifier) {
	start := p.rest
	switch {
	case p.atDigit():
		index := int(p.next() - '0')
		if index >= len(p.seen.names) {
			p.fail()
			return id
		}
		return identifier{mangled: p.seen.names[index].mangled, name: p.repeat(p.seen.names[index].text)}
	case p.eat("?$"):
		id = p.template()
	case p.eat("?"):
		id = p.operator()
	default:
		id.name = p.word()
		p.remember(p.since(start), id.name)
	}
	id.mangled = p.since(start)
	return id
}

func (p *parser) word() string {
	word, rest, found := strings.Cut(p.rest, "@")
	if p.rest = rest; !found || word == "" {
		p.fail()
	}
	return word
}

func (p *parser) operator() identifier {
	if p.eat("__K") {
		return identifier{name: `operator ""` + p.word()}
	}
	start := p.rest
	p.eat("_")
	p.eat("_")
	p.next()
	code := p.since(start)
	name, known := operators[code]
	if !known {
		p.fail()
	}
	return identifier{name: name, operator: code}
}

func (p *parser) template() identifier {
	p.nest()
	defer p.unnest()
	outer := p.seen
	p.seen = backrefs{}
	id := p.identifier()
	var arguments []string
	for p.until() {
		emptyPack := p.eat("$S") || p.eat("$$V") || p.eat("$$$V") || p.eat("$$Z")
		if !emptyPack {
			arguments = append(arguments, p.templateArgument())
		}
	}
	id.arguments = "<" + strings.Join(arguments, ", ") + ">"
	p.seen = outer
	return id
}

func (p *parser) templateArgument() string {
	switch {
	case p.eat("$$Y"):
		return p.typeName()
	case p.eat("$$B"):
		return p.dataType().String()
	case p.eat("$M"): // an "auto" parameter gives its type first
		p.dataType()
		return p.constant()
	case !strings.HasPrefix(p.rest, "$$") && p.eat("$"):
		return p.constant()
	}
	return p.dataType().String()
}

// constant reads a template argument that is not a type.
func (p *parser) constant() string {
	braces := func(parts []string) string { return "{" + strings.Join(parts, ", ") + "}" }
	switch kind := p.next(); kind {
	case '0':
		return p.number()
	case '1':
		return "&" + p.referredSymbol()
	case 'E':
		return p.referredSymbol()
	case 'F', 'G':
		return braces(p.offsets(int(kind-'F') + 2))
	case 'H', 'I', 'J':
		var parts []string
		if p.peek() == '?' {
			parts = append(parts, p.referredSymbol())
		}
		return braces(append(parts, p.offsets(int(kind-'H')+1)...))
	}
	p.fail()
	return ""
}

func (p *parser) referredSymbol() string {
	text, last := p.symbol()
	p.remember(last.mangled, last.name+last.arguments)
	return text
}

// localScope starts the name of a block inside a function.
var localScope = regexp.MustCompile(`^\?([0-9@]|[B-P][A-P]*@)\?`)

// scope reads the name of a class, a namespace or a block.
func (p *parser) scope() string {
	start := p.rest
	switch {
	case p.eat("?A"):
		const anonymous = "`anonymous namespace'"
		// Clang writes the hash in upper case and, unlike MSVC, never refers back to it.
		if strings.ContainsAny(p.word(), "ABCDEF") {
			return anonymous
		}
		return p.remember(p.since(start), anonymous)
	case p.peek() == '?' && localScope.MatchString(p.rest):
		p.next()
		block := p.number()
		p.next()
		function, _ := p.symbol()
		return "`" + function + "'::`" + block + "'"
	}
	id := p.identifier()
	if id.operator != "" {
		p.fail()
	}
	return p.remember(id.mangled, id.name+id.arguments)
}

// scopes reads what encloses a name, and returns it outermost first.
func (p *parser) scopes() (list []string) {
	for p.until() {
		list = append(list, p.scope())
	}
	slices.Reverse(list)
	return list
}

func (p *parser) typeName() string {
	name := p.scope()
	return strings.Join(append(p.scopes(), name), "::")
}

// qualify spells a symbol's name. The result is the type that it returns.
func (p *parser) qualify(scopes []string, id identifier, result string) string {
	name := id.name + id.arguments
	switch id.operator {
	case constructor, destructor:
		if len(scopes) == 0 {
			p.fail()
			return ""
		}
		name = id.name + p.repeat(scopes[len(scopes)-1]) + id.arguments
	case conversion:
		name += " " + result
	}
	return strings.Join(append(scopes, name), "::")
}
