// Package shortname makes the names of native functions short enough to read. It works on the text that
// demanglers and debug files give for C++ (in GNU's, LLVM's and Microsoft's spellings), Rust, Go and D.
//
//	std::vector<int>::push_back(int const&)            std::vector::push_back
//	void run<Job>(Job)::{lambda(int)#1}::operator()()  run::{lambda#1}::operator()
//	<alloc::vec::Vec<T> as core::ops::Drop>::drop      <alloc::vec::Vec as Drop>::drop
//	main.(*Cache[go.shape.int]).Get                    main.(*Cache).Get
//
// What it does not understand it leaves as it is. Its time grows in step with the length of a name.
package shortname

import (
	"bytes"
	"strings"
)

// maxDepth limits how far names within names are followed. Deeper ones stay whole.
const maxDepth = 8

// Of returns a name without its return type, template arguments, parameters and anonymous namespaces.
// It only leaves out bytes, so the result is never longer than the name. It is empty only if the name is.
func Of(name string) string {
	if !strings.ContainsAny(name, "(<[`") {
		return name
	}
	short := shorten(name, 0)
	if strings.TrimSpace(short) == "" {
		return name
	}
	return short
}

// MayHold is a quick test that spares most calls of Of. If it is false, a name's short form lacks the text.
func MayHold(name, text string) bool {
	end := len(text)
	for end > 0 && !isWordByte(text[end-1]) {
		end--
	}
	return strings.Contains(name, text[wordStart(text, end):end])
}

// shortener copies the parts of a name that stay, from left to right.
type shortener struct {
	text  string
	at    int
	depth int
	out   []byte
	// out[typeStart:nameStart] is the return type, if parameters follow. What precedes it stays, as "thunk to" does.
	typeStart, nameStart int
	// inOperator is set within a name such as "operator unsigned int", whose spaces end no return type.
	inOperator bool
}

func shorten(text string, depth int) string {
	if depth > maxDepth {
		return text
	}
	s := shortener{text: text, depth: depth, out: make([]byte, 0, min(len(text), 128))}
	for s.at < len(text) {
		s.step()
	}
	return string(s.out)
}

func (s *shortener) step() {
	switch next := s.text[s.at]; {
	case isWordByte(next):
		s.word()
	case next == ' ':
		s.space()
	case strings.IndexByte("(<[{`", next) >= 0:
		s.group()
	default:
		s.keep(1)
	}
}

func (s *shortener) rest() string { return s.text[s.at:] }

func (s *shortener) keep(length int) {
	s.out = append(s.out, s.text[s.at:s.at+length]...)
	s.at += length
}

func (s *shortener) word() {
	word := s.text[s.at:wordEnd(s.text, s.at)]
	s.keep(len(word))
	if word != "operator" {
		return
	}
	symbol := operatorLength(s.rest())
	s.keep(symbol)
	s.inOperator = symbol == 0 && strings.HasPrefix(s.rest(), " ")
	if symbol > 0 && strings.HasPrefix(s.rest(), " <") {
		s.at++
	}
	if symbol > 0 && strings.HasPrefix(s.rest(), "<") {
		s.skipGroup()
	}
	if symbol > 0 && strings.HasPrefix(s.rest(), "(") {
		s.parameters()
	}
}

func (s *shortener) space() {
	before := s.out[s.nameStart:]
	s.keep(1)
	if s.inOperator {
		return
	}
	s.nameStart = len(s.out)
	switch string(before) {
	case "public:", "protected:", "private:":
	case "to", "for", "in":
		s.typeStart = s.nameStart
	default:
		if bytes.HasSuffix(before, []byte(":")) {
			s.typeStart = s.nameStart
		}
	}
}

// skipGroup leaves out the brackets that open here. If they never close, the rest of the text stays.
func (s *shortener) skipGroup() bool {
	length := groupLength(s.rest())
	if length == 0 {
		s.keep(len(s.rest()))
	}
	s.at += length
	return length > 0
}

// parameters leaves out a list of parameters with its qualifiers, and the return type that goes with it.
func (s *shortener) parameters() {
	if !s.skipGroup() {
		return
	}
	s.at += qualifiersLength(s.rest())
	s.out = append(s.out[:s.typeStart], s.out[s.nameStart:]...)
	s.nameStart = s.typeStart
	s.inOperator = false
}

func (s *shortener) group() {
	length := groupLength(s.rest())
	if length == 0 {
		s.keep(len(s.rest()))
		return
	}
	group := s.rest()[:length]
	after := s.rest()[length:]
	if isNamelessScope(group) && strings.HasPrefix(after, "::") {
		s.at += length + len("::")
		return
	}
	if group[0] == '(' && s.followsName() {
		s.parameters()
		return
	}
	function, isDeclarator := s.declaredIn(group, after)
	if isDeclarator {
		s.out = append(s.out[:s.typeStart], shorten(function, s.depth+1)...)
		s.at = len(s.text)
		return
	}
	s.out = append(s.out, s.shortenGroup(group, after)...)
	s.at += length
}

// followsName reports whether the text so far ends in a name, and not between two.
func (s *shortener) followsName() bool {
	if s.at == 0 {
		return false
	}
	last := s.text[s.at-1]
	return isWordByte(last) || strings.IndexByte(">]}')", last) >= 0 || s.inOperator && last != ' '
}

// declaredIn finds a function within its own return type, as in "void (*handler<int>(int))(char)".
func (s *shortener) declaredIn(group, after string) (function string, found bool) {
	endsType := strings.HasPrefix(after, "(") || strings.HasPrefix(after, " [")
	if group[0] != '(' || !endsType || s.inOperator || !strings.HasSuffix(s.text[:s.at], " ") {
		return "", false
	}
	inner := inside(group)
	pointer := strings.IndexAny(inner, "*&")
	if pointer < 0 || !strings.Contains(inner[pointer:], "(") {
		return "", false
	}
	return strings.TrimLeft(inner[pointer:], "*& "), true
}

// shortenGroup returns what stays of any brackets but those of parameters.
func (s *shortener) shortenGroup(group, after string) string {
	inner := inside(group)
	before := s.text[:s.at]
	switch group[0] {
	case '<':
		return s.shortenAngles(group, after)
	case '[':
		isGoArguments := s.at > 0 && isWordByte(before[s.at-1]) && startsGoType(inner) && s.hasPackage()
		if strings.HasPrefix(inner, "abi:") || isGoArguments {
			return ""
		}
	case '{':
		if strings.HasPrefix(inner, "lambda") {
			return "{" + shorten(inner, s.depth+1) + "}"
		}
	case '`':
		// Microsoft quotes the function that a local name belongs to.
		if strings.HasPrefix(after, "::") {
			return shorten(inner, s.depth+1)
		}
		return "`" + shorten(inner, s.depth+1) + "'"
	case '(':
		if strings.HasSuffix(before, "!") { // D's template arguments
			s.out = bytes.TrimSuffix(s.out, []byte("!"))
			return ""
		}
		if s.inOperator { // a conversion to a pointer to a member
			return "(" + shorten(inner, s.depth+1) + ")"
		}
		if strings.HasSuffix(before, ".") { // Go's receiver
			return "(" + withoutGoArguments(inner) + ")"
		}
	}
	return group
}

func (s *shortener) shortenAngles(group, after string) string {
	inner := inside(group)
	switch {
	case s.followsName() && bytes.HasSuffix(s.out, []byte("enum2$")):
		// This is how Rust spells an enum in a PDB.
		s.out = bytes.TrimSuffix(s.out, []byte("enum2$"))
		return shorten(strings.TrimSpace(inner), s.depth+1)
	case s.followsName():
		return ""
	case strings.HasPrefix(inner, "lambda"):
		return "<" + shorten(inner, s.depth+1) + ">"
	case strings.HasPrefix(inner, "impl "):
		return "<" + shortenRustImpl(inner, s.depth+1) + ">"
	case strings.HasPrefix(inner, "unnamed"), after != "" && isWordByte(after[0]):
		return group
	case bytes.HasSuffix(s.out, []byte("::")): // Rust's "f::<T>"
		s.out = bytes.TrimSuffix(s.out, []byte("::"))
		return ""
	case strings.HasPrefix(after, "::"):
		return shortenRustQualifier(inner, s.depth+1)
	}
	return group
}

// hasPackage reports whether the word that ends here follows a dot, as the names in a Go package do.
func (s *shortener) hasPackage() bool {
	return strings.HasSuffix(s.text[:wordStart(s.text, s.at)], ".")
}

// startsGoType tells type arguments from an offset or an index, as in "libc.so[+0x12]".
func startsGoType(text string) bool {
	return text != "" && text[0] != '+' && (text[0] < '0' || text[0] > '9')
}

func withoutGoArguments(receiver string) string {
	name, _, _ := strings.Cut(receiver, "[")
	return name
}

// isNamelessScope reports whether a group is an anonymous namespace, or Microsoft's number for a block.
func isNamelessScope(group string) bool {
	switch inner := inside(group); inner {
	case "anonymous namespace", "anonymous-namespace", "anonymous":
		return true
	default:
		return group[0] == '`' && strings.Trim(inner, "0123456789") == ""
	}
}
