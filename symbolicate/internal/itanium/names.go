package itanium

import (
	"strconv"
	"strings"
)

// An entity is a name, with what it says of the function that it may name.
type entity struct {
	term
	arguments  []term // if the name ends in template arguments
	qualifiers string // of a method, such as " const &"
}

// function reads a name and its signature. The function around a local name is spelled without its
// result, and may have no signature.
func (p *parser) function(isAroundLocal bool) string {
	outer := p.scope
	defer func() { p.scope = outer }()
	p.scope = scope{depth: outer.depth}
	name := p.name()
	if isAroundLocal && p.sees("E") && name.qualifiers == "" {
		return name.left
	}
	var result term
	if len(name.arguments) > 0 {
		p.scope = scope{depth: outer.depth + 1, arguments: name.arguments}
		if !name.hasNoResult {
			result = p.simpleType()
		}
	}
	parameters := p.parameters()

	start := len(p.scratch)
	if result.left != "" && !isAroundLocal {
		p.write(result.left)
		p.write(" ")
	}
	p.write(name.left)
	p.enclose("(", parameters, ")")
	p.write(name.qualifiers)
	return p.writtenSince(start)
}

func (p *parser) name() entity {
	p.step()
	switch {
	case p.accept("N"):
		return p.nestedName()
	case p.accept("Z"):
		return p.localName()
	}
	if p.sees("U") { // A lambda or an unnamed type is no template.
		return entity{term: p.unqualifiedName()}
	}
	start := p.mark()
	var name term
	if p.accept("St") {
		name = p.unqualifiedName()
		name.left = p.join("std::", name.left)
	} else {
		name = p.unqualifiedName()
	}
	if !p.sees("I") {
		return entity{term: name}
	}
	p.remember(name, start, asPrefix)
	return p.instantiate(name)
}

func (p *parser) nestedName() entity {
	qualifiers := p.qualifiers()
	if p.accept("R") {
		qualifiers = p.join(qualifiers, " &")
	} else if p.accept("O") {
		qualifiers = p.join(qualifiers, " &&")
	}
	name := p.prefix(len(p.symbol))
	name.qualifiers = qualifiers
	p.expect("E")
	return name
}

// prefix reads the parts of a nested name, up to its "E" or a position.
func (p *parser) prefix(end int) entity {
	start := p.mark()
	var name entity
	switch p.peek() {
	case 'S':
		name.term = p.substitution()
	case 'T':
		name.term = p.templateParameter()
		p.remember(name.term, start, asPrefix)
	default:
		name.term = p.unqualifiedName()
		if p.sees("E") {
			return name
		}
		p.remember(name.term, start, asPrefix)
	}
	if name.kind != plain || p.sees("E") && p.at < end {
		p.decline()
	}
	for p.at < end && !p.declined && !p.sees("E") {
		switch p.peek() {
		case 'M': // It follows the variable whose initialiser holds a lambda.
			p.at++
			continue
		case 'I':
			name = p.instantiate(name.term)
		default:
			member := p.member(name.term)
			member.left = p.join(name.left, "::", member.left)
			name = entity{term: member}
		}
		if !p.sees("E") {
			p.remember(name.term, start, asPrefix)
		}
	}
	return name
}

// member reads a name inside a class or a namespace.
func (p *parser) member(owner term) term {
	if p.peek() != 'C' && p.peek() != 'D' {
		return p.unqualifiedName()
	}
	if owner.ownName == "" {
		return p.decline()
	}
	switch p.take(2) {
	case "C1", "C2", "C3", "C4", "C5":
		return term{left: owner.ownName, hasNoResult: true}
	case "D0", "D1", "D2", "D4", "D5":
		return term{left: p.join("~", owner.ownName), hasNoResult: true}
	}
	return p.decline()
}

func (p *parser) localName() entity {
	function := p.function(true)
	p.expect("E")
	if p.sees("Z") || p.sees("s") || p.sees("d") {
		p.decline()
	}
	name := p.name()
	p.skipDiscriminator()
	name.left = p.join(function, "::", name.left)
	return name
}

// skipDiscriminator passes over the number that tells apart local things of one name.
func (p *parser) skipDiscriminator() {
	if p.accept("__") {
		if p.number() >= 10 {
			p.expect("_")
		}
	} else if p.accept("_") {
		p.number()
	}
}

func (p *parser) unqualifiedName() term {
	var name string
	switch {
	case isDigit(p.peek()):
		name = p.identifier()
	case p.accept("L"): // It has internal linkage.
		name = p.identifier()
		p.skipDiscriminator()
	case p.accept("Ul"):
		name = p.lambda()
	case p.accept("Ut"):
		name = p.join("{unnamed type#", strconv.Itoa(p.index()+1), "}")
		p.remember(term{left: name, ownName: name}, p.mark(), asPrefix)
	case p.accept("cv"):
		return p.conversion()
	default:
		name = operators[p.take(2)]
	}
	if name == "" {
		return p.decline()
	}
	tagged := name
	for p.accept("B") {
		tagged = p.join(tagged, "[abi:", p.identifier(), "]")
	}
	return term{left: tagged, ownName: name}
}

func (p *parser) identifier() string {
	name := p.take(p.number())
	switch {
	case strings.HasPrefix(name, "_GLOBAL__N_"):
		return "(anonymous namespace)"
	case name == "" || strings.HasPrefix(name, "_GLOBAL_") && !strings.HasPrefix(name, "_GLOBAL__sub"):
		p.decline()
	}
	return name
}

func (p *parser) lambda() string {
	outer := p.scope
	p.scope = scope{depth: outer.depth, isLambda: true}
	parameters := p.parameters()
	p.scope = outer
	for _, parameter := range parameters {
		if parameter.right != "" {
			p.decline()
		}
	}
	p.expect("E")
	return p.join(p.enclose("{lambda(", parameters, ")#"), strconv.Itoa(p.index()+1), "}")
}

// conversion reads an operator that converts to a type. A template of one is declined, since its type
// refers to arguments that come later.
func (p *parser) conversion() term {
	outer := p.scope
	p.scope = scope{depth: outer.depth + 1}
	target := p.simpleType()
	p.scope = outer
	if !p.sees("E") {
		return p.decline()
	}
	return term{left: p.join("operator ", target.left)}
}

var operators = map[string]string{
	"nw": "operator new", "na": "operator new[]", "dl": "operator delete", "da": "operator delete[]",
	"ps": "operator+", "ng": "operator-", "ad": "operator&", "de": "operator*", "co": "operator~",
	"pl": "operator+", "mi": "operator-", "ml": "operator*", "dv": "operator/", "rm": "operator%",
	"an": "operator&", "or": "operator|", "eo": "operator^", "ls": "operator<<", "rs": "operator>>",
	"pL": "operator+=", "mI": "operator-=", "mL": "operator*=", "dV": "operator/=", "rM": "operator%=",
	"aN": "operator&=", "oR": "operator|=", "eO": "operator^=", "lS": "operator<<=", "rS": "operator>>=",
	"eq": "operator==", "ne": "operator!=", "lt": "operator<", "gt": "operator>", "le": "operator<=",
	"ge": "operator>=", "ss": "operator<=>", "nt": "operator!", "aa": "operator&&", "oo": "operator||",
	"aS": "operator=", "pp": "operator++", "mm": "operator--", "cm": "operator,", "pm": "operator->*",
	"pt": "operator->", "cl": "operator()", "ix": "operator[]",
}
