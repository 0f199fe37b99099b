// Package rawjson looks into JSON and edits it without decoding it, which is what keeps
// a million marker payloads cheap. It takes text that a reader has accepted already;
// on anything else it stops early.
package rawjson

import (
	"bytes"
	"iter"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Members yields the keys and values of an object, and nothing for any other value.
func Members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		rest, ok := after(object, '{')
		for ok {
			var key, value []byte
			key, rest = cutValue(rest)
			if rest, ok = after(rest, ':'); !ok || !IsString(key) {
				return
			}
			if value, rest = cutValue(rest); len(value) == 0 || !yield(Unquote(key), value) {
				return
			}
			rest, ok = after(rest, ',')
		}
	}
}

// Elements yields the values of an array, and nothing for any other value.
func Elements(array []byte) iter.Seq[[]byte] {
	return func(yield func(value []byte) bool) {
		rest, ok := after(array, '[')
		for ok {
			var value []byte
			if value, rest = cutValue(rest); len(value) == 0 || !yield(value) {
				return
			}
			rest, ok = after(rest, ',')
		}
	}
}

// Get returns the value of an object's key, or nil.
func Get(object []byte, key string) []byte {
	for name, value := range Members(object) {
		if string(name) == key {
			return value
		}
	}
	return nil
}

// IsString reports whether a value is a string.
func IsString(value []byte) bool { return len(value) >= 2 && value[0] == '"' }

// IsNull reports whether a value is null or absent.
func IsNull(value []byte) bool { return len(value) == 0 || value[0] == 'n' }

// Unquote returns a string's text, and any other value as it is spelled.
func Unquote(value []byte) []byte {
	if !IsString(value) {
		return value
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	// The only fault left is a lone surrogate, which has become U+FFFD.
	text, _ := jsontext.AppendUnquote(nil, value)
	return text
}

// Text is Unquote as a string, with null as the empty one.
func Text(value []byte) string {
	if IsNull(value) {
		return ""
	}
	return string(Unquote(value))
}

// Number returns a value that is a number.
func Number(value []byte) (float64, bool) {
	if len(value) == 0 || value[0] > '9' || value[0] == '"' {
		return 0, false
	}
	number, err := strconv.ParseFloat(string(value), 64)
	return number, err == nil
}

// Index returns a value that is a row of a table of the given length.
func Index(value []byte, length int) (int, bool) {
	number, ok := Number(value)
	if !ok || number < 0 || number >= float64(length) {
		return 0, false
	}
	return int(number), true
}

// StringEnd returns the position after the string that opens at text[start].
func StringEnd(text []byte, start int) int {
	for at := start + 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '"':
			return at + 1
		}
	}
	return len(text)
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

func after(text []byte, mark byte) ([]byte, bool) {
	if text = skipSpace(text); len(text) == 0 || text[0] != mark {
		return nil, false
	}
	return text[1:], true
}

func cutValue(text []byte) (value, rest []byte) {
	text = skipSpace(text)
	end := 0
	switch {
	case len(text) == 0:
	case text[0] == '"':
		end = StringEnd(text, 0)
	case text[0] == '{' || text[0] == '[':
		end = containerEnd(text)
	default:
		for end < len(text) && text[end] > ' ' && text[end] != ',' && text[end] != '}' && text[end] != ']' {
			end++
		}
	}
	return text[:end], text[end:]
}

func containerEnd(text []byte) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = StringEnd(text, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}
