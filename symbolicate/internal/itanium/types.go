package itanium

import "strings"

// A term is a type, a name or a template argument, spelled out.
type term struct {
	// A declarator goes between the two halves, as the star does in "int (*)(char)".
	left, right string
	// ownName is what a class's constructors are called.
	ownName string
	items   []term // of a pack
	kind    kind
	// hasNoResult marks a constructor or a destructor.
	hasNoResult bool
}

type kind uint8

const (
	plain kind = iota // a name or a value
	builtin
	pointer
	lvalueReference
	rvalueReference
	constant // with const as its only qualifier
	qualified
	function
	array
	pack
	expansion
)

var builtins = [256]string{
	'v': "void", 'w': "wchar_t", 'b': "bool", 'c': "char", 'a': "signed char", 'h': "unsigned char",
	's': "short", 't': "unsigned short", 'i': "int", 'j': "unsigned int", 'l': "long", 'm': "unsigned long",
	'x': "long long", 'y': "unsigned long long", 'n': "__int128", 'o': "unsigned __int128",
	'f': "float", 'd': "double", 'e': "long double", 'g': "__float128", 'z': "...",
}

var laterBuiltins = map[string]string{
	"Da": "auto", "Dc": "decltype(auto)", "Dn": "decltype(nullptr)", "Du": "char8_t", "Ds": "char16_t", "Di": "char32_t",
}

// anyType reads a type, and remembers it for substitutions if the ABI says so.
func (p *parser) anyType() term {
	p.step()
	start := p.mark()
	var t term
	switch c := p.peek(); {
	case builtins[c] != "":
		p.at++
		return term{left: builtins[c], kind: builtin}
	case c == 'K' || c == 'V':
		t = p.qualifiedType()
	case c == 'P' || c == 'R' || c == 'O':
		t = p.indirectType()
	case c == 'F':
		t = p.functionType()
	case c == 'A':
		t = p.arrayType()
	case c == 'M':
		t = p.memberPointer()
	case c == 'T':
		t = p.templateParameter()
		if p.sees("I") {
			p.remember(t, start, asPrefix)
			t = p.instantiate(t).term
		}
	case c == 'S' && !p.sees("St"):
		t = p.substitution()
		if !p.sees("I") {
			return t
		}
		t = p.instantiate(t).term
	case c == 'S' || c == 'N' || c == 'Z' || isDigit(c):
		name := p.name()
		if name.qualifiers != "" {
			return p.decline()
		}
		t = name.term
	case p.accept("Dp"):
		t = p.expandPack()
	default:
		name := laterBuiltins[p.take(2)]
		if name == "" {
			return p.decline()
		}
		return term{left: name, kind: builtin}
	}
	p.remember(t, start, asType)
	return t
}

// oneType reads a type that is not a list.
func (p *parser) oneType() term {
	t := p.anyType()
	if t.kind == expansion {
		return p.decline()
	}
	return t
}

// simpleType reads a type that has no right half.
func (p *parser) simpleType() term {
	t := p.oneType()
	if t.right != "" {
		return p.decline()
	}
	return t
}

func (p *parser) qualifiers() string {
	switch {
	case p.accept("VK"):
		return " const volatile"
	case p.accept("K"):
		return " const"
	case p.accept("V"):
		return " volatile"
	}
	return ""
}

func (p *parser) qualifiedType() term {
	qualifiers := p.qualifiers()
	if p.sees("F") {
		method := p.functionType()
		method.right = p.join(method.right, qualifiers)
		return method
	}
	isParameter := p.sees("T") || p.sees("S")
	usesBefore := p.uses
	t := p.oneType()
	isParameter = isParameter && p.uses > usesBefore
	switch {
	case t.kind == constant && qualifiers == " const" && isParameter:
		return t
	case t.kind == constant || t.kind == qualified || t.kind == function:
		return p.decline()
	case t.kind == array && (strings.HasSuffix(t.left, " const") || strings.HasSuffix(t.left, " volatile")):
		return p.decline()
	}
	result := term{left: p.join(t.left, qualifiers), right: t.right, kind: qualified}
	if t.kind == array {
		result.kind = array
	} else if qualifiers == " const" {
		result.kind = constant
	}
	return result
}

// indirectType reads a pointer or a reference.
func (p *parser) indirectType() term {
	sign, kind := "*", pointer
	switch p.take(1) {
	case "R":
		sign, kind = "&", lvalueReference
	case "O":
		sign, kind = "&&", rvalueReference
	}
	usesBefore := p.uses
	t := p.oneType()
	isReference := t.kind == lvalueReference || t.kind == rvalueReference
	switch {
	case t.kind == function || t.kind == array:
		return term{left: p.join(t.left, " (", sign), right: p.join(")", t.right), kind: kind}
	case kind == pointer || !isReference:
		return term{left: p.join(t.left, sign), right: t.right, kind: kind}
	case p.uses == usesBefore: // Only a template's parameter leads to a reference to a reference.
		return p.decline()
	case kind == lvalueReference && t.kind == rvalueReference:
		return term{left: strings.TrimSuffix(t.left, "&"), right: t.right, kind: kind}
	}
	return t
}

func (p *parser) functionType() term {
	p.expect("F")
	result := p.simpleType()
	parameters := p.parameters()
	p.expect("E")
	return term{left: result.left, right: p.enclose("(", parameters, ")"), kind: function}
}

// parameters reads one or more types, up to an "E" or the end. A lone void stands for none.
func (p *parser) parameters() []term {
	if p.sees("vE") || p.symbol[p.at:] == "v" {
		p.at++
		return nil
	}
	before := len(p.pending)
	for {
		parameter := p.anyType()
		p.pending = append(p.pending, parameter)
		if p.peek() == 0 || p.peek() == 'E' {
			return p.finishList(before)
		}
	}
}

func (p *parser) arrayType() term {
	p.expect("A")
	length := ""
	if !p.sees("_") {
		length = p.digits()
	}
	p.expect("_")
	element := p.simpleType()
	return term{left: element.left, right: p.join(" [", length, "]"), kind: array}
}

func (p *parser) memberPointer() term {
	p.expect("M")
	class := p.simpleType()
	member := p.oneType()
	switch {
	case class.kind != plain:
		return p.decline()
	case member.kind == function:
		return term{left: p.join(member.left, " (", class.left, "::*"), right: p.join(")", member.right), kind: pointer}
	case member.right != "":
		return p.decline()
	}
	return term{left: p.join(member.left, " ", class.left, "::*"), kind: pointer}
}
