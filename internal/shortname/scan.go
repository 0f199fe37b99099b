package shortname

import "strings"

// isWordByte reports whether a byte can be part of an identifier. All that lie beyond ASCII can.
func isWordByte(b byte) bool {
	isLetter := 'a' <= b|0x20 && b|0x20 <= 'z'
	return isLetter || '0' <= b && b <= '9' || b == '_' || b == '$' || b >= 0x80
}

// wordEnd returns the end of the identifier that goes on at a place, or that place if none does.
func wordEnd(text string, at int) int {
	for at < len(text) && isWordByte(text[at]) {
		at++
	}
	return at
}

// wordStart returns the start of the identifier that reaches up to a place, or that place if none does.
func wordStart(text string, at int) int {
	for at > 0 && isWordByte(text[at-1]) {
		at--
	}
	return at
}

// operators holds the symbols that may follow the word "operator". Each precedes those that it starts with.
var operators = []string{
	"<=>", "<<=", ">>=", "->*", "()", "[]", "<<", ">>", "<=", ">=", "->", "==", "!=", "&&", "||", "++", "--",
	"+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<", ">", "+", "-", "*", "/", "%", "^", "&", "|", "~", "!", "=", ",",
	`"" `, ` ""`, `""`,
}

// operatorLength returns the length of the symbol that a text starts with, or 0.
func operatorLength(text string) int {
	for _, symbol := range operators {
		after, found := strings.CutPrefix(text, symbol)
		// Microsoft leaves no space between "operator<" and its template arguments.
		opensArguments := symbol == "<<" && wordEnd(after, 0) > 0
		if found && !opensArguments {
			return len(symbol)
		}
	}
	return 0
}

// qualifiersLength returns the length of the qualifiers that a text starts with, as in " const &".
func qualifiersLength(text string) int {
	length := 0
	for {
		start := len(text) - len(strings.TrimLeft(text[length:], " "))
		end := wordEnd(text, start)
		if strings.HasPrefix(text[start:], "&") {
			end = start + 1
		}
		switch text[start:end] {
		case "&", "const", "volatile", "restrict", "noexcept", "__restrict", "__ptr64":
			length = end
		default:
			return length
		}
	}
}

// inside returns a group without its brackets.
func inside(group string) string { return group[1 : len(group)-1] }

// groupLength returns the length of the brackets that a text starts with, or 0 if they never close.
func groupLength(text string) int {
	switch text[0] {
	case '(':
		return pairLength(text, '(', ')')
	case '[':
		return pairLength(text, '[', ']')
	case '{':
		return pairLength(text, '{', '}')
	case '`':
		return quoteLength(text)
	}
	return anglesLength(text)
}

func pairLength(text string, opening, closing byte) int {
	depth := 0
	for at := range len(text) {
		switch text[at] {
		case opening:
			depth++
		case closing:
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return 0
}

// quoteLength measures one of Microsoft's quotes, which nest, because one may name a variable or another quote.
func quoteLength(text string) int {
	depth := 0
	for at := range len(text) {
		switch {
		case text[at] == '`', text[at] == '\'' && text[at-1] == ' ':
			depth++
		case text[at] == '\'':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return 0
}

// anglesLength measures template arguments. Not every "<" and ">" in them is a bracket: there are
// arrows, the names of operators, and comparisons, which demanglers print as "(N)<(4)" or "N<(4)".
func anglesLength(text string) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '(', '[', '{':
			length := groupLength(text[at:])
			if length == 0 {
				return 0
			}
			at += length - 1
		case '<', '>':
			sign := signLength(text, at)
			switch {
			case sign > 0:
				at += sign - 1
			case text[at] == '<':
				depth++
			case depth == 1:
				return at + 1
			default:
				depth--
			}
		}
	}
	return 0
}

// signLength returns the length of the operator at a "<" or ">" in template arguments, or 0 if it is a bracket.
func signLength(text string, at int) int {
	before := text[:at]
	rest := text[at:]
	switch {
	case at == 0:
		return 0
	case strings.HasSuffix(before, "::operator"), strings.HasSuffix(before, "&operator"):
		return operatorLength(rest)
	case rest[0] == '>' && strings.HasSuffix(before, "-"):
		return 1
	case strings.HasPrefix(rest, "<="), strings.HasPrefix(rest, ">=") && !strings.HasPrefix(rest, ">=="):
		return 2
	case rest[0] == '<' && strings.HasSuffix(before, ")") && !strings.HasSuffix(before, "operator()"):
		return operatorLength(rest)
	case strings.HasSuffix(before, " ") && operatorLength(rest) > 0:
		// LLVM puts spaces around a comparison. A closing bracket can have them too, as in "A<B<int> > const".
		length := operatorLength(rest)
		if rest[0] == '<' && strings.HasPrefix(rest[length:], " ") {
			return length
		}
	}
	return 0
}
