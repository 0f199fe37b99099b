package perfscript

import (
	"bytes"
	"slices"
	"strings"

	"tokay/internal/model/importing"
)

// Sniff reports whether content that begins with head is in this format.
func Sniff(head []byte) bool {
	if !importing.IsText(head) {
		return false
	}
	lines, rest := importing.HeadLines(head)
	lines = append(lines, rest)
	lines = slices.DeleteFunc(lines, func(line []byte) bool {
		return len(bytes.TrimSpace(line)) == 0 || line[0] == '#'
	})
	if len(lines) == 0 {
		// What --header prints can be longer than the head.
		return bytes.HasPrefix(head, []byte("# ========")) && bytes.Contains(head, []byte("\n# perf version"))
	}
	first := string(lines[0])
	h := parseHeader(first)
	if strings.ContainsAny(first[:1], `{[<"`) {
		return h.startsSample()
	}
	// perf's messages come first if both of its outputs went to one file.
	const mostMessages = 20
	if slices.ContainsFunc(lines[:min(len(lines), mostMessages)], hasDefaultFields) {
		return true
	}
	isTimed := h.hasTime && h.tid != "" && (h.event != "" || h.record != "")
	startsChain := isPaddedFrame(first) || len(lines) > 1 && isPaddedFrame(string(lines[1]))
	startsList := endsInFrame(first) && (h.hasTime || len(lines) > 1 && endsInFrame(string(lines[1])))
	return isTimed || startsChain || startsList
}

// endsInFrame recognises a sample of a recording without call chains. An address has padding unless it is the
// kernel's, which tells it from any other sixteen digits.
func endsInFrame(line string) bool {
	address, _, _ := strings.Cut(parseHeader(line).frame, " ")
	return address != "" && (len(address) < addressDigits || strings.HasPrefix(address, "ffff"))
}

// isPaddedFrame recognises a frame of a call chain as perf prints it, after a tab and in a fixed width.
func isPaddedFrame(line string) bool {
	words := splitWords(line, nil)
	return strings.HasPrefix(line, "\t") && len(words) > 0 && isAddress(words[0])
}

func hasDefaultFields(line []byte) bool {
	h := parseHeader(string(line))
	return h.tid != "" && h.hasTime && h.hasPeriod && h.event != ""
}
