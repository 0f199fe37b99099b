package pdb

import (
	"strings"

	"tokay/symbolicate/internal/le"
)

// The kinds of type and ID record.
const (
	typeModifier  = 0x1001
	typePointer   = 0x1002
	typeProcedure = 0x1008
	typeMethod    = 0x1009
	typeArray     = 0x1503
	typeClass     = 0x1504
	typeStruct    = 0x1505
	typeUnion     = 0x1506
	typeEnum      = 0x1507
	typeInterface = 0x1519
	typeClass2    = 0x1608
	typeStruct2   = 0x1609
	idFunction    = 0x1601
	idMethod      = 0x1602
	idString      = 0x1605
)

// types spells the names and parameters of functions.
type types struct{ types, ids records }

// function returns the qualified name and the type of a function's ID.
func (t types) function(id uint64) (name string, signature uint64) {
	r := t.ids.at(id)
	var scope string
	switch r.kind {
	case idFunction:
		if outer := t.ids.at(r.body.U32(0)); outer.kind == idString {
			scope = outer.body.Text(4)
		}
	case idMethod:
		scope = tagName(t.types.at(r.body.U32(0)))
	default:
		return "", 0
	}
	switch name = r.body.Text(8); name {
	case "{ctor}":
		name = unqualified(scope)
	case "{dtor}":
		name = "~" + unqualified(scope)
	}
	if scope != "" {
		name = scope + "::" + name
	}
	return name, r.body.U32(4)
}

// unqualified returns a class's name without its scopes.
func unqualified(class string) string {
	depth := 0
	for i := len(class) - 1; i >= 0; i-- {
		switch {
		case class[i] == '>':
			depth++
		case class[i] == '<':
			depth--
		case class[i] == ':' && depth == 0:
			return class[i+1:]
		}
	}
	return class
}

// tagName returns the name of a class, a union or an enumeration.
func tagName(r record) string {
	switch r.kind {
	case typeClass, typeStruct, typeInterface:
		return skipNumber(r.body.From(16)).Text(0)
	case typeClass2, typeStruct2:
		return skipNumber(skipNumber(r.body.From(16))).Text(0)
	case typeUnion:
		return skipNumber(r.body.From(8)).Text(0)
	case typeEnum:
		return r.body.Text(12)
	}
	return ""
}

// numberWidths gives the width of a number that is too large to stand in place of its kind.
var numberWidths = map[uint64]uint64{0x8000: 1, 0x8001: 2, 0x8002: 2, 0x8003: 4, 0x8004: 4, 0x8009: 8, 0x800a: 8}

func skipNumber(b le.Bytes) le.Bytes { return b.From(2 + numberWidths[b.U16(0)]) }

// parameters spells a function type's parameters as a demangled name would have them,
// or returns nothing if any of them is unknown.
func (t types) parameters(signature uint64) string {
	const maxTypes = 256 // ends cycles, and types that double at each level
	s := speller{types: t.types, budget: maxTypes}
	if text := s.parameters(t.types.at(signature)); s.budget >= 0 {
		return text
	}
	return ""
}

type speller struct {
	types  records
	budget int // how many more types may be spelled; negative after a failure
}

func (s *speller) fail() string {
	s.budget = -1
	return ""
}

func (s *speller) parameters(function record) string {
	var list le.Bytes
	var constant string
	switch function.kind {
	case typeProcedure:
		list = s.types.at(function.body.U32(8)).body
	case typeMethod:
		list = s.types.at(function.body.U32(16)).body
		this := s.types.at(function.body.U32(8))
		if class := s.types.at(this.body.U32(0)); class.kind == typeModifier && class.body.U16(4)&1 != 0 {
			constant = " const"
		}
	default:
		return s.fail()
	}
	var parameters []string
	for row := range list.Slice(4, 4*list.U32(0)).Rows(4) {
		if s.budget < 0 {
			break
		}
		parameter := s.declare(row.U32(0), "")
		if !strings.HasSuffix(parameter, ") const") { // a parameter's own const is no part of the signature
			parameter = strings.TrimSuffix(parameter, " const")
		}
		parameters = append(parameters, parameter)
	}
	return "(" + strings.Join(parameters, ", ") + ")" + constant
}

// declare spells a type around a declarator such as "*" or " const&".
func (s *speller) declare(index uint64, declarator string) string {
	const firstRecord = 0x1000
	if s.budget--; s.budget < 0 {
		return ""
	}
	if index < firstRecord {
		return s.simple(index) + declarator
	}
	r := s.types.at(index)
	target := r.body.U32(0)
	switch r.kind {
	case typeModifier:
		return s.declare(target, qualifiers(r.body.U16(4)&1, r.body.U16(4)&2)+declarator)
	case typePointer:
		return s.declare(target, s.pointer(r.body)+declarator)
	case typeArray:
		return s.declare(target, parenthesized(declarator)+"[]")
	case typeProcedure, typeMethod:
		return s.declare(target, parenthesized(declarator)+s.parameters(r))
	}
	if name := tagName(r); name != "" {
		return name + declarator
	}
	return s.fail()
}

func parenthesized(declarator string) string {
	if declarator == "" || strings.HasSuffix(declarator, "[]") {
		return declarator
	}
	return " (" + strings.TrimSpace(declarator) + ")"
}

func qualifiers(constant, volatile uint64) (text string) {
	if constant != 0 {
		text += " const"
	}
	if volatile != 0 {
		text += " volatile"
	}
	return text
}

func (s *speller) pointer(body le.Bytes) string {
	attributes := body.U32(4)
	sign := "*"
	switch attributes >> 5 & 7 {
	case 1:
		sign = "&"
	case 2, 3:
		sign = " " + tagName(s.types.at(body.U32(8))) + "::*"
	case 4:
		sign = "&&"
	}
	return sign + qualifiers(attributes&0x400, attributes&0x200)
}

// simpleTypes are those that have no record. Higher bits of an index make it a pointer.
var simpleTypes = map[uint64]string{
	0x00: "...", 0x03: "void", 0x08: "HRESULT", 0x10: "signed char", 0x11: "short", 0x12: "long",
	0x13: "long long", 0x14: "__int128", 0x20: "unsigned char", 0x21: "unsigned short",
	0x22: "unsigned long", 0x23: "unsigned long long", 0x24: "unsigned __int128", 0x30: "bool",
	0x40: "float", 0x41: "double", 0x42: "long double", 0x46: "_Float16", 0x68: "signed char",
	0x69: "unsigned char", 0x70: "char", 0x71: "wchar_t", 0x72: "short", 0x73: "unsigned short",
	0x74: "int", 0x75: "unsigned int", 0x76: "long long", 0x77: "unsigned long long",
	0x78: "__int128", 0x79: "unsigned __int128", 0x7a: "char16_t", 0x7b: "char32_t", 0x7c: "char8_t",
}

func (s *speller) simple(index uint64) string {
	const nullPointer = 0x103
	name, known := simpleTypes[index&0xff]
	switch {
	case !known:
		return s.fail()
	case index == nullPointer:
		return "std::nullptr_t"
	case index > 0xff:
		return name + "*"
	}
	return name
}
