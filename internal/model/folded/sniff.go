package folded

import (
	"bytes"
	"regexp"
	"slices"

	"tokay/internal/model/importing"
)

// symbolLine matches the start of a line of a perf map or of a Breakpad file, whose names may end in numbers.
var symbolLine = regexp.MustCompile(`^(?:(?:0x)?[0-9a-f]{4,} (?:0x)?[0-9a-f]+ \S|MODULE )`)

// Sniff reports whether content that begins with head may be in this format. Only its first lines
// must be right, so that Read can say what is wrong with a later one.
func Sniff(head []byte) bool {
	const mostExamined = 3
	lines, rest := importing.HeadLines(head)
	lines = slices.DeleteFunc(lines, isBlankOrComment)
	if !importing.IsText(head) {
		return false
	}
	if len(lines) == 0 {
		return isStack(rest) || startsLongStack(rest)
	}
	for _, line := range lines[:min(len(lines), mostExamined)] {
		if !isStack(line) {
			return false
		}
	}
	return true
}

// SniffStrictly is like Sniff, but passes over a table of names and numbers in which nothing calls anything.
func SniffStrictly(head []byte) bool { return Sniff(head) && bytes.Contains(head, []byte(";")) }

func isStack(line []byte) bool {
	_, _, hasCount := cutCount(line)
	isJSON := bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`":`))
	return hasCount && !isJSON && !symbolLine.Match(line)
}

// startsLongStack tells a stack that is longer than the head from a minified script, which is full of assignments.
func startsLongStack(text []byte) bool {
	const fewestFrames, framesPerAssignment = 4, 10
	frames := bytes.Count(text, []byte(";"))
	return frames >= fewestFrames && !bytes.Contains(text, []byte(`"`)) &&
		bytes.Count(text, []byte("="))*framesPerAssignment < frames
}
