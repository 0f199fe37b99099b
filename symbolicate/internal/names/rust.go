package names

import (
	"strconv"
	"strings"
	"unicode"
)

// Rust's legacy scheme borrows the shape of a nested C++ name: "_ZN", parts that each start with their
// length, a last part of "h" and a hash, and "E". It is defined by rustc_symbol_mangling/src/legacy.rs
// in the compiler. The demangling library drops the leading underscore of a name such as "_x", which
// merges functions, so the scheme is decoded here.

// legacyRustPath returns the parts of a symbol, still with their lengths, and without the hash.
func legacyRustPath(symbol string) (path string, ok bool) {
	const hashMark, hashLength = "17h", 16
	path, isNested := strings.CutPrefix(symbol, "_ZN")
	path, isClosed := strings.CutSuffix(path, "E")
	hashAt := len(path) - hashLength
	if !isNested || !isClosed || hashAt <= len(hashMark) || !madeOf(path[hashAt:], hexDigits) {
		return "", false
	}
	return strings.CutSuffix(path[:hashAt], hashMark)
}

func demangleLegacyRust(symbol string) (string, bool) {
	rest, ok := legacyRustPath(symbol)
	if !ok {
		return "", false
	}
	var name strings.Builder
	for rest != "" {
		text := strings.TrimLeft(rest, decimalDigits)
		length, err := strconv.Atoi(rest[:len(rest)-len(text)])
		if err != nil || length == 0 || length > len(text) {
			return "", false
		}
		if name.Len() > 0 {
			name.WriteString("::")
		}
		writeRustPart(&name, text[:length])
		rest = text[length:]
	}
	return name.String(), true
}

var rustEscapes = map[string]rune{
	"SP": '@', "BP": '*', "RF": '&', "LT": '<', "GT": '>', "LP": '(', "RP": ')', "C": ',',
}

func writeRustPart(name *strings.Builder, part string) {
	// The compiler puts an underscore before a part that would start with an escape.
	if strings.HasPrefix(part, "_$") {
		part = part[1:]
	}
	for part != "" {
		letter, length := rustEscape(part)
		switch {
		case length > 0:
			name.WriteRune(letter)
		case strings.HasPrefix(part, ".."):
			name.WriteString("::")
			length = 2
		default:
			name.WriteByte(part[0])
			length = 1
		}
		part = part[length:]
	}
}

// rustEscape decodes an escape such as "$LT$" or "$u20$" at the start of some text. The length is 0
// if there is none.
func rustEscape(text string) (letter rune, length int) {
	if text[0] != '$' {
		return 0, 0
	}
	code, _, closed := strings.Cut(text[1:], "$")
	letter, known := rustEscapes[code]
	if digits, isNumber := strings.CutPrefix(code, "u"); isNumber {
		number, err := strconv.ParseInt(digits, 16, 32)
		letter = rune(number)
		known = err == nil && unicode.IsPrint(letter)
	}
	if !closed || !known {
		return 0, 0
	}
	return letter, len(code) + 2
}
