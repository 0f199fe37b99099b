package jstext

import "strings"

// This file reads JSX (https://facebook.github.io/jsx/), whose text may hold quotes and slashes of any kind.

func tagNameEnd(text string, at int) int {
	for at < len(text) && (isWordByte(text[at]) || strings.IndexByte(".-:", text[at]) >= 0) {
		at++
	}
	return at
}

// closeTagsIn returns the names that follow "</" anywhere in a text.
func closeTagsIn(text string) map[string]bool {
	names := map[string]bool{}
	for {
		_, rest, found := strings.Cut(text, "</")
		if !found {
			return names
		}
		names[rest[:tagNameEnd(rest, 0)]] = true
		text = rest
	}
}

// startsElement tells JSX from TypeScript's type parameters, as in "<T,>(value: T) => value".
func (l *lexer) startsElement() bool {
	end := tagNameEnd(l.text, l.at+1)
	name := l.text[l.at+1 : end]
	rest := strings.TrimLeft(l.text[end:], " \t\r\n")
	switch {
	case strings.HasPrefix(rest, ">"):
		return l.closeTags[name]
	case name == "" || name == "const":
		return false
	}
	return !strings.HasPrefix(rest, ",") && !strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "extends ")
}

// openTag passes over a tag's name and its type arguments.
func (l *lexer) openTag() {
	l.at = tagNameEnd(l.text, l.at+1)
	for depth := 0; l.at < len(l.text) && (depth > 0 || l.text[l.at] == '<'); l.at++ {
		if l.text[l.at] == '<' {
			depth++
		} else if l.text[l.at] == '>' && l.text[l.at-1] != '=' {
			depth--
		}
	}
	l.enter(inTag)
}

func (l *lexer) readTag() {
	if l.skipBlank() {
		return
	}
	switch char := l.text[l.at]; {
	case isWordByte(char):
		l.emit(attribute, tagNameEnd(l.text, l.at))
	case char == '"' || char == '\'':
		l.at++
		l.skipPast(string(char))
	case char == '{':
		l.openBracket()
	case strings.HasPrefix(l.text[l.at:], "/>"):
		l.emit(literal, l.at+2)
		l.leave()
	case char == '>':
		l.emit(literal, l.at+1)
		l.leave()
		l.enter(inChildren)
	default:
		l.at++
	}
}

func (l *lexer) readChildren() {
	switch rest := l.text[l.at:]; {
	case rest[0] == '{':
		l.openBracket()
	case strings.HasPrefix(rest, "</"):
		l.skipPast(">")
		l.at--
		l.emit(literal, l.at+1)
		l.leave()
	case rest[0] == '<':
		l.openTag()
	default:
		l.at++
	}
}
