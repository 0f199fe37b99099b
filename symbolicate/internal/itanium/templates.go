package itanium

import (
	"slices"
	"strconv"
	"strings"
)

// A scope says what template parameters stand for.
type scope struct {
	arguments []term // of the function whose signature is being read
	depth     int    // how many templates' signatures are being read, one inside another
	isLambda  bool   // In a lambda's signature, each parameter is an "auto".
	uses      int    // counts the parameters that have been read

	// These are set while a pack is expanded.
	isExpanding bool
	item        int // which of the pack's items its parameter stands for
	packSize    int
	packUses    int
}

// instantiate reads the arguments of a template.
func (p *parser) instantiate(template term) entity {
	p.expect("I")
	arguments := p.argumentList()
	if template.kind != plain || len(arguments) == 0 || p.sees("I") {
		p.decline()
	}
	start := len(p.scratch)
	p.write(template.left)
	if strings.HasSuffix(template.left, "<") {
		p.write(" ")
	}
	p.write("<")
	p.writeList(arguments)
	if strings.HasSuffix(p.writtenSince(start), ">") {
		p.write(" ")
	}
	p.write(">")
	template.left = p.writtenSince(start)
	return entity{term: template, arguments: arguments}
}

// argumentList reads template arguments and the "E" after them.
func (p *parser) argumentList() []term {
	before := len(p.pending)
	for !p.declined && !p.accept("E") {
		argument := p.argument()
		p.pending = append(p.pending, argument)
	}
	return p.finishList(before)
}

func (p *parser) argument() term {
	p.step()
	switch {
	case p.accept("L"):
		return p.literal()
	case p.accept("J"):
		items := p.argumentList()
		isEmpty := func(item term) bool { return item.left == "" }
		if len(items) > 1 && slices.ContainsFunc(items, isEmpty) {
			return p.decline()
		}
		return term{left: p.enclose("", items, ""), items: items, kind: pack}
	case p.sees("XT"):
		p.at++
		value := p.templateParameter()
		p.expect("E")
		return value
	}
	return p.anyType()
}

var integerSuffixes = map[string]string{
	"int": "", "unsigned int": "u", "long": "l", "unsigned long": "ul", "long long": "ll", "unsigned long long": "ull",
}

// literal reads a whole number, a truth value or a member of an enumeration.
func (p *parser) literal() term {
	switch {
	case p.accept("b0E"):
		return term{left: "false"}
	case p.accept("b1E"):
		return term{left: "true"}
	case p.sees("Z"):
		return p.decline()
	}
	t := p.simpleType()
	sign := ""
	if p.accept("n") {
		sign = "-"
	}
	value := p.digits()
	p.expect("E")
	suffix, hasSuffix := integerSuffixes[t.left]
	switch {
	case t.kind == builtin && hasSuffix:
		return term{left: p.join(sign, value, suffix)}
	case t.kind == plain || strings.HasSuffix(t.left, "char") || strings.HasSuffix(t.left, "short"):
		return term{left: p.join("(", t.left, ")", sign, value)}
	}
	return p.decline()
}

func (p *parser) templateParameter() term {
	p.expect("T")
	index := p.index()
	p.uses++
	// Inside the signature of another template, the library takes that one's arguments.
	isNested := p.depth > 1 || p.isLambda && p.depth > 0
	switch {
	case isNested && !p.rereading:
		return p.decline()
	case p.isLambda:
		return term{left: p.join("auto:", strconv.Itoa(index+1))}
	case index >= len(p.arguments):
		return p.decline()
	}
	argument := p.arguments[index]
	if argument.kind == pack {
		argument = p.currentItem(argument.items)
	}
	argument.ownName = ""
	argument.hasNoResult = false
	return argument
}

func (p *parser) currentItem(items []term) term {
	p.packUses++
	p.packSize = len(items)
	switch {
	case !p.isExpanding || p.packUses > 1:
		return p.decline()
	case len(items) == 0:
		return term{left: "?"} // The pattern must still be read, for its substitutions.
	case items[p.item].kind == pack:
		return p.decline()
	}
	return items[p.item]
}

// expandPack reads a pattern once for each item of the pack in it.
func (p *parser) expandPack() term {
	if p.isExpanding {
		return p.decline()
	}
	start := p.at
	wasRereading := p.rereading
	before := len(p.pending)
	p.isExpanding = true
	for p.item = 0; !p.declined && (p.item == 0 || p.item < p.packSize); p.item++ {
		p.at = start
		p.packUses = 0
		item := p.oneType()
		if p.packUses == 0 {
			p.decline()
		}
		p.pending = append(p.pending, item)
		p.rereading = true
	}
	p.isExpanding = false
	p.rereading = wasRereading
	items := p.finishList(before)
	if p.packSize == 0 {
		items = nil
	}
	return term{left: p.enclose("", items, ""), kind: expansion}
}
