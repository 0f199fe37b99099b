package pdb

// This file reads the source index, the stream "srcsrv". Microsoft's "Source Server" page defines it.
// An index may hold commands that would extract a file. They are never run.

import (
	"strconv"
	"strings"
)

const (
	// maxIndexSize is several times the index of Chromium.
	maxIndexSize = 128 << 20
	// maxExpansions and maxExpandedBytes bound the work on one file's variables, which may refer to each other.
	maxExpansions    = 256
	maxExpandedBytes = 64 << 10
	maxIndexFields   = 10
	maxIndexLine     = 16 << 10
	maxVariables     = 4096
)

// findInIndex returns the URL of a source file. If there is none, it tells whether a command would get the file.
func findInIndex(index, path string) (url string, needsCommand bool) {
	variables, fields := readIndex(index, path)
	if fields == nil {
		return "", false
	}
	for i, field := range fields {
		variables["var"+strconv.Itoa(i+1)] = field
	}
	e := &expander{variables: variables}
	target := e.expand(variables["srcsrvtrg"])
	if isURL(target) && !e.failed {
		return target, false
	}
	// Chromium's command only downloads a URL, which is a field of the file's line.
	for _, field := range fields[1:] {
		if isURL(field) && strings.HasSuffix(field, "?format=TEXT") {
			return strings.Clone(field), false
		}
	}
	return "", variables["srcsrvcmd"] != ""
}

func isURL(text string) bool {
	text = strings.ToLower(text)
	return strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
}

// readIndex returns the variables by their names in lower case, and the fields of a file's line or else nil.
func readIndex(index, path string) (variables map[string]string, fields []string) {
	variables = map[string]string{}
	inFiles := false
	for line := range strings.Lines(index) {
		line = strings.TrimSpace(line)
		switch {
		case len(line) > maxIndexLine:
		case strings.HasPrefix(line, "SRCSRV:"):
			inFiles = strings.HasPrefix(line, "SRCSRV: source files")
		case inFiles:
			first, _, _ := strings.Cut(line, "*")
			if strings.EqualFold(first, path) {
				return variables, strings.SplitN(line, "*", maxIndexFields)
			}
		case len(variables) < maxVariables:
			name, value, _ := strings.Cut(line, "=")
			variables[strings.ToLower(name)] = value
		}
	}
	return variables, nil
}

// expander replaces each %name% in a text. It sets failed past a limit.
type expander struct {
	variables         map[string]string
	expansions, bytes int
	failed            bool
}

func (e *expander) expand(text string) string {
	e.expansions++
	e.bytes += len(text)
	if e.expansions > maxExpansions || e.bytes > maxExpandedBytes {
		e.failed = true
		return ""
	}
	var result strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "%")
		name, after, isClosed := strings.Cut(rest, "%")
		if !isClosed {
			return result.String() + text
		}
		value, after, isKnown := e.replace(strings.ToLower(name), after)
		if !isKnown {
			// The percent sign is an escape in a URL, or starts a variable of the environment, which is not sent.
			value = "%"
			after = rest
		}
		result.WriteString(before)
		result.WriteString(value)
		text = after
	}
}

// replace returns the value of a variable or a function, and what remains of the text after it.
func (e *expander) replace(name, text string) (value, rest string, isKnown bool) {
	if name != "fnvar" && name != "fnbksl" && name != "fnfile" {
		value, isKnown = e.variables[name]
		if !isKnown {
			return "", text, false
		}
		return e.expand(value), text, true
	}
	argument, rest, isClosed := cutArgument(text)
	if !isClosed {
		e.failed = true
		return "", "", true
	}
	argument = e.expand(argument)
	switch name {
	case "fnvar":
		value = e.expand(e.variables[strings.ToLower(argument)])
	case "fnbksl":
		value = strings.ReplaceAll(argument, "/", `\`)
	default:
		value = argument[strings.LastIndexAny(argument, `/\`)+1:]
	}
	return value, rest, true
}

// cutArgument splits off the parentheses that a text starts with.
func cutArgument(text string) (argument, rest string, ok bool) {
	if !strings.HasPrefix(text, "(") {
		return "", "", false
	}
	depth := 0
	for at, letter := range text {
		switch letter {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return text[1:at], text[at+1:], true
		}
	}
	return "", "", false
}
