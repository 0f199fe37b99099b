package folded

import (
	"bytes"
	"regexp"
	"slices"

	"tokay/internal/model/importing"
)

// symbolLine matches the start of a line of a perf map, whose names may end in numbers.
var symbolLine = regexp.MustCompile(`^(?:0x)?[0-9a-f]{4,} (?:0x)?[0-9a-f]+ \S`)

// Sniff reports whether content that begins with head may be in this format. Most of its lines must be stacks.
func Sniff(head []byte) bool {
	if !importing.IsText(head) {
		return false
	}
	lines, rest := importing.HeadLines(head)
	lines = slices.DeleteFunc(lines, isBlankOrComment)
	if len(lines) == 0 {
		return isStack(rest) || startsLongStack(rest)
	}
	stacks := 0
	for _, line := range lines {
		if isStack(line) {
			stacks++
		}
	}
	return 3*stacks >= 2*len(lines) && !bytes.HasPrefix(head, []byte("MODULE "))
}

// SniffStrictly is like Sniff, but passes over a table of names and numbers in which nothing calls anything.
func SniffStrictly(head []byte) bool { return call.Match(head) && Sniff(head) }

// call matches a caller with its callee. In prose and in code, a space or a line end follows a semicolon.
var call = regexp.MustCompile(`\S;\S`)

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
