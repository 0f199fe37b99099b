package msvc

import "strings"

// qualifiers is a set. Its first two bits are those of the letters that encode them.
type qualifiers uint8

const (
	isConst qualifiers = 1 << iota
	isVolatile
	isRestrict
	isUnaligned
)

func (q qualifiers) String() string {
	var words []string
	for bit, word := range []string{"const", "volatile", "__restrict", "__unaligned"} {
		if q&(1<<bit) != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// qualifiers reads const and volatile, and whether they belong to a class member.
func (p *parser) qualifiers() (q qualifiers, member bool) {
	switch c := p.next(); {
	case c >= 'A' && c <= 'D':
		return qualifiers(c - 'A'), false
	case c >= 'Q' && c <= 'T':
		return qualifiers(c - 'Q'), true
	}
	p.fail()
	return 0, false
}

func (p *parser) pointerModifiers() (q qualifiers) {
	p.eat("E") // 64 bits wide
	if p.eat("I") {
		q |= isRestrict
	}
	if p.eat("F") {
		q |= isUnaligned
	}
	return q
}

// dataType is a type split where a declaration would put its name: "int (*" and ")[3]".
type dataType struct {
	left, right string
	qualifiers  qualifiers
	binds       bool // an array or a function: a pointer to it needs parentheses
}

func (t dataType) String() string {
	return t.head() + t.right
}

func (t dataType) head() string {
	return join(t.left, t.qualifiers.String())
}

// join puts a space between two parts of a declaration where C++ is written with one.
func join(left, right string) string {
	if left == "" || right == "" || strings.ContainsAny(left[len(left)-1:], "*&(") {
		return left + right
	}
	return left + " " + right
}

// simpleTypes are by the code that stands for each.
var simpleTypes = map[string]string{
	"C": "signed char", "D": "char", "E": "unsigned char", "F": "short", "G": "unsigned short",
	"H": "int", "I": "unsigned int", "J": "long", "K": "unsigned long", "M": "float",
	"N": "double", "O": "long double", "X": "void", "_J": "__int64", "_K": "unsigned __int64",
	"_L": "__int128", "_M": "unsigned __int128", "_N": "bool", "_P": "auto", "_Q": "char8_t",
	"_S": "char16_t", "_T": "decltype(auto)", "_U": "char32_t", "_W": "wchar_t",
	"$$T": "std::nullptr_t",
}

func (p *parser) dataType() dataType {
	p.nest()
	defer p.unnest()
	start := p.rest
	if !p.eat("$$") {
		p.eat("_")
	}
	p.next()
	switch code := p.since(start); code {
	case "T":
		return dataType{left: "union " + p.typeName()}
	case "U":
		return dataType{left: "struct " + p.typeName()}
	case "V":
		return dataType{left: "class " + p.typeName()}
	case "W":
		p.next() // the underlying type
		return dataType{left: "enum " + p.typeName()}
	case "?": // a deduced type such as <auto>
		return dataType{left: p.typeName()}
	case "P", "Q", "R", "S":
		return p.pointer("*", qualifiers(code[0]-'P'))
	case "A", "B":
		return p.pointer("&", 0)
	case "$$Q", "$$R":
		return p.pointer("&&", 0)
	case "Y":
		return p.array()
	case "$$A":
		hasThis := p.eat("8@@")
		if !hasThis {
			p.expect("6")
		}
		return p.signature(hasThis).dataType()
	case "$$C":
		return p.qualifiedType()
	default:
		name, known := simpleTypes[code]
		if !known {
			p.fail()
		}
		return dataType{left: name}
	}
}

func (p *parser) qualifiedType() dataType {
	q, _ := p.qualifiers()
	t := p.dataType()
	t.qualifiers |= q
	return t
}

func (p *parser) pointer(sign string, own qualifiers) dataType {
	var target dataType
	switch {
	case p.eat("6"):
		target = p.signature(false).dataType()
	case p.eat("8"):
		sign = p.typeName() + "::" + sign
		target = p.signature(true).dataType()
	default:
		modifiers := p.pointerModifiers()
		q, member := p.qualifiers()
		if member {
			sign = p.typeName() + "::" + sign
		}
		target = p.dataType()
		target.qualifiers |= q | modifiers&isUnaligned
		own |= modifiers & isRestrict
	}
	if target.binds {
		sign, target.right = "("+sign, ")"+target.right
	}
	return dataType{left: join(target.head(), sign), right: target.right, qualifiers: own}
}

func (p *parser) array() dataType {
	var bounds strings.Builder
	for rank := p.magnitude(); rank > 0 && !p.failed; rank-- {
		bounds.WriteString("[" + strings.TrimPrefix(p.number(), "0") + "]")
	}
	t := p.dataType()
	t.right, t.binds = bounds.String()+t.right, true
	return t
}

// signature is a function's type.
type signature struct {
	result     dataType
	parameters string // with their parentheses and what qualifies "this"
}

func (s signature) dataType() dataType {
	return dataType{left: s.result.head(), right: s.parameters + s.result.right, binds: true}
}

func (p *parser) signature(hasThis bool) (s signature) {
	var this qualifiers
	var reference string
	if hasThis {
		this = p.pointerModifiers()
		if p.eat("G") {
			reference = "&"
		} else if p.eat("H") {
			reference = "&&"
		}
		q, _ := p.qualifiers()
		this |= q
	}
	p.next() // the calling convention
	switch {
	case p.eat("@"): // constructors and destructors return nothing
	case p.eat("?"):
		s.result = p.qualifiedType()
	default:
		s.result = p.dataType()
	}
	s.parameters = join("("+p.parameters()+")", this.String())
	if p.eat("_E") {
		s.parameters += " noexcept"
	} else {
		p.expect("Z")
	}
	s.parameters = join(s.parameters, reference)
	return s
}

func (p *parser) parameters() string {
	if p.eat("X") {
		return "void"
	}
	var list []string
	for p.until() {
		if p.eat("Z") {
			list = append(list, "...")
			break
		}
		list = append(list, p.parameter())
	}
	return strings.Join(list, ", ")
}

func (p *parser) parameter() string {
	if p.atDigit() {
		index := int(p.next() - '0')
		if index >= len(p.seen.parameters) {
			p.fail()
			return ""
		}
		return p.repeat(p.seen.parameters[index])
	}
	start := p.rest
	text := p.dataType().String()
	if len(p.since(start)) > 1 && len(p.seen.parameters) < maxBackrefs {
		p.seen.parameters = append(p.seen.parameters, text)
	}
	return text
}
