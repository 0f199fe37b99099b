// Package jstext finds the functions in JavaScript, TypeScript and JSX, and names them as their author did.
//
// It works on text alone. It splits the text into tokens (ECMA-262, "Lexical Grammar") and looks at
// those around each function, so it needs no valid program and passes over syntax that it does not know.
package jstext

import (
	"regexp"
	"sort"
	"unicode/utf16"
	"unicode/utf8"
)

// Index turns lines and UTF-16 columns, as browsers and source maps count them, into byte offsets.
type Index struct {
	// lineStarts holds the UTF-16 offset of each line, and then one past the end of the text.
	lineStarts []int32
	// wide holds the offsets just after each character of more than one byte.
	wide []offsets
}

type offsets struct{ units, bytes int32 }

// NewIndex indexes a text of less than 2 GB.
func NewIndex(text string) *Index {
	x := &Index{lineStarts: []int32{0}}
	// ahead is how many more bytes than units have been read.
	ahead := 0
	for at := 0; at < len(text); {
		char := rune(text[at])
		at++
		if char > '\r' && char < utf8.RuneSelf {
			continue
		}
		if char >= utf8.RuneSelf {
			var size int
			char, size = utf8.DecodeRuneInString(text[at-1:])
			at += size - 1
			ahead += size - utf16.RuneLen(char)
			x.wide = append(x.wide, offsets{int32(at - ahead), int32(at)})
		}
		isLoneReturn := char == '\r' && (at == len(text) || text[at] != '\n')
		if char == '\n' || isLoneReturn || char == '\u2028' || char == '\u2029' {
			x.lineStarts = append(x.lineStarts, int32(at-ahead))
		}
	}
	x.lineStarts = append(x.lineStarts, int32(len(text)-ahead+1))
	return x
}

// Lines returns the number of lines. A text that ends with a line break has an empty last line.
func (x *Index) Lines() int { return len(x.lineStarts) - 1 }

// Offset returns the byte offset of a line and column that count from 0, and whether the text has that place.
func (x *Index) Offset(line, column int32) (int, bool) {
	if line < 0 || int(line) >= x.Lines() || column < 0 || column >= x.lineStarts[line+1]-x.lineStarts[line] {
		return 0, false
	}
	units := x.lineStarts[line] + column
	before := sort.Search(len(x.wide), func(i int) bool { return x.wide[i].units > units })
	if before == 0 {
		return int(units), true
	}
	last := x.wide[before-1]
	return int(last.bytes + units - last.units), true
}

// Position is the reverse of Offset.
func (x *Index) Position(offset int) (line, column int32) {
	units := int32(offset)
	before := sort.Search(len(x.wide), func(i int) bool { return int(x.wide[i].bytes) > offset })
	if before > 0 {
		last := x.wide[before-1]
		units += last.units - last.bytes
	}
	index := sort.Search(x.Lines(), func(i int) bool { return x.lineStarts[i] > units }) - 1
	return int32(index), units - x.lineStarts[index]
}

var functionStart = regexp.MustCompile(`^((async\s*)?\(|(async\s+)?[\w$]+\s*=>|class\b|static\b|function\b)`)

// StartsFunction reports whether generated code begins as a function does at the place that a browser
// records for it: its parameters, or the keyword of a class.
func StartsFunction(code string) bool {
	const enough = 200
	return functionStart.MatchString(code[:min(len(code), enough)])
}
