package jstext

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token's kind is its character if it is punctuation, and otherwise one of these.
const (
	noToken   = iota
	word      // a name or a keyword
	literal   // a string, a number, a regular expression, or the end of a template or of JSX
	arrow     // =>
	operator  // one of several characters that assigns no function, such as == or +=
	attribute // the name of a JSX attribute
)

const none = -1

type token struct {
	kind       byte
	startsLine bool
	start, end int32
	// partner is the bracket that pairs with this one, and parent the open bracket around the token, or none.
	partner, parent int32
}

// mode says what kind of text the lexer is in.
type mode uint8

const (
	inCode mode = iota
	inTemplate
	inTag
	inChildren
)

// lexer splits a text into tokens. It leaves out comments and the text of templates and of JSX.
type lexer struct {
	text   string
	at     int
	tokens []token
	// open is the innermost bracket that is not closed yet.
	open int32
	// modes is a stack. Each open brace adds inCode, so its end returns to a template or to JSX.
	modes     []mode
	sawBreak  bool
	closeTags map[string]bool // nil if the text cannot hold JSX
	// noRegexpBefore is the end of a line on which a regular expression was looked for in vain.
	noRegexpBefore int
}

func tokenize(text string, mayHoldJSX bool) []token {
	l := &lexer{text: text, open: none, modes: []mode{inCode}, tokens: make([]token, 0, len(text)/6)}
	if mayHoldJSX {
		l.closeTags = closeTagsIn(text)
	}
	for l.at < len(text) {
		switch l.modes[len(l.modes)-1] {
		case inCode:
			l.readCode()
		case inTemplate:
			l.readTemplate()
		case inTag:
			l.readTag()
		case inChildren:
			l.readChildren()
		}
	}
	return l.tokens
}

func (l *lexer) enter(m mode) { l.modes = append(l.modes, m) }

func (l *lexer) leave() {
	if len(l.modes) > 1 {
		l.modes = l.modes[:len(l.modes)-1]
	}
}

// emit adds a token that runs from the present place up to end.
func (l *lexer) emit(kind byte, end int) {
	end = min(end, len(l.text))
	l.tokens = append(l.tokens, token{kind, l.sawBreak, int32(l.at), int32(end), none, l.open})
	l.at = end
	l.sawBreak = false
}

func (l *lexer) skipPast(ending string) {
	length := strings.Index(l.text[l.at:], ending)
	if length < 0 {
		l.at = len(l.text)
		return
	}
	l.at += length + len(ending)
}

// skipBlank passes over one space or comment, and reports whether there was one.
func (l *lexer) skipBlank() bool {
	rest := l.text[l.at:]
	switch char := rest[0]; {
	case char <= ' ':
		l.sawBreak = l.sawBreak || char == '\n' || char == '\r'
		l.at++
	case char == '/' && strings.HasPrefix(rest, "//"):
		for l.at < len(l.text) && l.text[l.at] != '\n' && l.text[l.at] != '\r' {
			l.at++
		}
	case char == '/' && strings.HasPrefix(rest, "/*"):
		l.at += len("/*")
		l.skipPast("*/")
	case char >= utf8.RuneSelf:
		wide, size := utf8.DecodeRuneInString(rest)
		if !unicode.IsSpace(wide) && wide != '\ufeff' {
			return false
		}
		l.at += size
	default:
		return false
	}
	return true
}

func isWordByte(char byte) bool {
	isLetter := char|0x20 >= 'a' && char|0x20 <= 'z'
	return isLetter || isDigit(char) || char == '_' || char == '$' || char == '#' || char >= utf8.RuneSelf
}

func isDigit(char byte) bool { return char >= '0' && char <= '9' }

func wordEnd(text string, at int) int {
	for at < len(text) && isWordByte(text[at]) {
		at++
	}
	return at
}

func (l *lexer) readCode() {
	if l.skipBlank() {
		return
	}
	switch char := l.text[l.at]; {
	case isDigit(char):
		l.emit(literal, wordEnd(l.text, l.at))
	case isWordByte(char):
		l.emit(word, wordEnd(l.text, l.at))
	case char == '"' || char == '\'':
		l.emit(literal, l.stringEnd())
	case char == '`':
		l.at++
		l.enter(inTemplate)
	case char == '(' || char == '[' || char == '{':
		l.openBracket()
	case char == ')' || char == ']' || char == '}':
		l.closeBracket()
	case char == '/' && l.expectsValue():
		l.readRegexp()
	case char == '<' && l.closeTags != nil && l.expectsValue() && l.startsElement():
		l.openTag()
	default:
		l.readPunctuation()
	}
}

func (l *lexer) readPunctuation() {
	rest := l.text[l.at:]
	switch {
	case strings.HasPrefix(rest, "=>"):
		l.emit(arrow, l.at+2)
	case strings.HasPrefix(rest, "??="), strings.HasPrefix(rest, "||="):
		l.emit('=', l.at+3)
	case strings.HasPrefix(rest, "==="), strings.HasPrefix(rest, "!=="), strings.HasPrefix(rest, "..."):
		l.emit(operator, l.at+3)
	case strings.HasPrefix(rest, "?."):
		l.emit('.', l.at+2)
	case strings.HasPrefix(rest, "++"), strings.HasPrefix(rest, "--"):
		// A slash after these divides, as it does after a literal.
		l.emit(literal, l.at+2)
	case strings.HasPrefix(rest, "<<"),
		len(rest) > 1 && rest[1] == '=' && strings.IndexByte("=!<+-*/%&|^", rest[0]) >= 0:
		l.emit(operator, l.at+2)
	default:
		l.emit(rest[0], l.at+1)
	}
}

func (l *lexer) openBracket() {
	kind := l.text[l.at]
	l.emit(kind, l.at+1)
	l.open = int32(len(l.tokens) - 1)
	if kind == '{' {
		l.enter(inCode)
	}
}

func (l *lexer) closeBracket() {
	kind := l.text[l.at]
	// A brace also closes what was left open inside it, so that one misreading does not spread.
	for kind == '}' && l.open != none && l.tokens[l.open].kind != '{' {
		l.open = l.tokens[l.open].parent
	}
	opening := l.open
	if opening == none || kind != '}' && l.tokens[opening].kind == '{' {
		l.emit(operator, l.at+1)
		return
	}
	l.open = l.tokens[opening].parent
	l.emit(kind, l.at+1)
	closing := len(l.tokens) - 1
	l.tokens[closing].partner = opening
	l.tokens[opening].partner = int32(closing)
	if kind == '}' {
		l.leave()
	}
}

// stringEnd ends a string at its quote, or else at the end of its line.
func (l *lexer) stringEnd() int {
	quote := l.text[l.at]
	at := l.at + 1
	for at < len(l.text) && l.text[at] != quote && l.text[at] != '\n' {
		if strings.HasPrefix(l.text[at:], "\\\r\n") {
			at++
		}
		if l.text[at] == '\\' || l.text[at] == '\r' && l.text[at-1] == '\\' {
			at++
		}
		at++
	}
	return at + 1
}

var wordsBeforeValues = setOf("return typeof case in of void delete throw new else do yield await default instanceof")

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for member := range strings.FieldsSeq(words) {
		set[member] = true
	}
	return set
}

// expectsValue tells the start of a regular expression or of JSX from a division or a comparison.
func (l *lexer) expectsValue() bool {
	if len(l.tokens) == 0 {
		return true
	}
	last := l.tokens[len(l.tokens)-1]
	switch last.kind {
	case word:
		return wordsBeforeValues[l.text[last.start:last.end]]
	case ')':
		if last.partner < 1 {
			return false
		}
		before := l.tokens[last.partner-1]
		return l.text[before.start:before.end] == "if"
	case '!':
		// TypeScript's "value! / 2" has the mark directly after the value.
		return last.start == 0 || !isWordByte(l.text[last.start-1]) && strings.IndexByte(")]", l.text[last.start-1]) < 0
	}
	return last.kind != literal && last.kind != ']'
}

func (l *lexer) readRegexp() {
	inClass := false
	at := l.at + 1
	for ; at >= l.noRegexpBefore && at < len(l.text) && l.text[at] != '\n'; at++ {
		switch l.text[at] {
		case '\\':
			at++
		case '[':
			inClass = true
		case ']':
			inClass = false
		case '/':
			if !inClass {
				l.emit(literal, wordEnd(l.text, at+1))
				return
			}
		}
	}
	l.noRegexpBefore = max(l.noRegexpBefore, at)
	l.emit('/', l.at+1)
}

func (l *lexer) readTemplate() {
	switch rest := l.text[l.at:]; {
	case rest[0] == '\\':
		l.at += 2
	case rest[0] == '`':
		l.emit(literal, l.at+1)
		l.leave()
	case strings.HasPrefix(rest, "${"):
		l.at++
		l.openBracket()
	default:
		l.at++
	}
}
