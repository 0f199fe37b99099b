// Package location takes apart the strings with which Gecko and Cleopatra profiles name a frame.
//
// Their shapes are defined by the Firefox Profiler's src/profile-logic/process-profile.ts.
// The package works on strings alone.
package location

import (
	"regexp"
	"strconv"
	"strings"

	"tokay/model"
)

// Location is what a location string says.
type Location struct {
	// Func is of the kind Unnamed for an address. Its Lib is None, even for a Native function.
	Func model.Func
	// Lib is the name or path of a Native function's library.
	Lib string
	// Line is the line that is being executed, if a Native location gives it.
	Line int32
	// Source is a script's row in its process's table of sources, or None.
	Source int
}

// Parse takes a location apart. Text of no known shape is a label.
func Parse(text string) Location {
	if strings.HasPrefix(text, "0x") {
		return named(text, model.Unnamed)
	}
	native, ok := parseNative(text)
	if ok {
		return native
	}
	script, ok := parseScript(text)
	if ok {
		return script
	}
	return named(text, model.Label)
}

func named(name string, kind model.FuncKind) Location {
	return Location{Func: model.Func{Name: name, Kind: kind, Lib: model.None}, Source: model.None}
}

// parseNative takes "NAME (in LIB)", perhaps followed by " + N" or " (FILE:LINE)".
func parseNative(text string) (Location, bool) {
	name, rest, found := cutLast(text, " (in ")
	if !found {
		return Location{}, false
	}
	lib, suffix, found := cutAtClosing(rest)
	if !found {
		return Location{}, false
	}
	l := named(strings.TrimPrefix(name, "non-virtual thunk to "), model.Native)
	l.Lib = lib
	offset, hasOffset := strings.CutPrefix(suffix, " + ")
	switch {
	case suffix == "", hasOffset && isDecimal(offset):
	case strings.HasPrefix(suffix, " (") && strings.HasSuffix(suffix, ")") && strings.Contains(suffix, ":"):
		l.Func.File, l.Line, _ = CutNumber(suffix[len(" ("):len(suffix)-len(")")], ":")
	default:
		return Location{}, false
	}
	return l, true
}

// parseScript takes "NAME (URL:LINE:COLUMN)[SOURCE]". All but the URL and the line is optional.
func parseScript(text string) (Location, bool) {
	l := named("", model.Script)
	found := true
	if strings.HasSuffix(text, "]") {
		var source int32
		text, source, found = CutNumber(strings.TrimSuffix(text, "]"), "[")
		l.Source = int(source)
	}
	if found && strings.HasSuffix(text, ")") {
		l.Func.Name, text, found = cutAtOpening(strings.TrimSuffix(text, ")"))
	}
	if !found {
		return Location{}, false
	}
	url, last, found := CutNumber(text, ":")
	if !found || url == "" {
		return Location{}, false
	}
	l.Func.Line = last
	shorter, first, hasColumn := CutNumber(url, ":")
	if hasColumn && shorter != "" {
		url = shorter
		l.Func.Line = first
		l.Func.Column = last
	}
	// A script that another has loaded is written "LOADER -> URL".
	_, loaded, isChain := cutLast(url, " -> ")
	if isChain {
		url = loaded
	}
	l.Func.File = url
	if l.Func.Name == "" {
		l.Func.Name = "(root scope) " + url
	}
	return l, true
}

// cutAtClosing cuts the text after an opening parenthesis at the one that closes it, as in
// "libc.so (deleted)) + 4". If the parentheses do not balance, it cuts at the first closing one.
func cutAtClosing(text string) (inside, after string, found bool) {
	depth := 1
	for at := range len(text) {
		switch text[at] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return text[:at], text[at+1:], true
		}
	}
	return strings.Cut(text, ")")
}

// cutAtOpening cuts the text before a closing parenthesis at the " (" that opens it, as in
// `f (C:\Program Files (x86)\a.js:1`. If the parentheses do not balance, it cuts at the last " (".
func cutAtOpening(text string) (before, inside string, found bool) {
	depth := 1
	for at := len(text) - 1; at > 0 && depth > 0; at-- {
		switch text[at] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 && text[at-1] == ' ' {
			return text[:at-1], text[at+1:], true
		}
	}
	return cutLast(text, " (")
}

func cutLast(text, separator string) (before, after string, found bool) {
	// Most texts lack the separator, which a forward search finds out many times sooner.
	if !strings.Contains(text, separator) {
		return text, "", false
	}
	at := strings.LastIndex(text, separator)
	return text[:at], text[at+len(separator):], true
}

// CutNumber takes a separator and decimal digits off the end of text. A number that is too large is 0.
func CutNumber(text, separator string) (rest string, number int32, found bool) {
	rest, digits, found := cutLast(text, separator)
	if !found || !isDecimal(digits) {
		return text, 0, false
	}
	value, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return rest, 0, true
	}
	return rest, int32(value), true
}

func isDecimal(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// Lib describes a library of which only the name or path in a location is known.
func Lib(path string) model.Lib {
	name := BaseName(path)
	return model.Lib{Name: name, DebugName: name, Path: path}
}

// BaseName returns the last part of a path from any system.
func BaseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

var domCall = regexp.MustCompile(`^(?:[gs]et )?\w+(?:\.\w+| constructor)$`)

// GuessRelevance serves old profiles, whose labels do not say whether they matter for JavaScript.
// It marks those that stand for entering a script or for a call into the DOM.
func GuessRelevance(function *model.Func) {
	if function.Kind != model.Label {
		return
	}
	name, entersScript := strings.CutPrefix(function.Name, "AutoEntryScript ")
	function.Name = name
	function.RelevantForJS = entersScript || domCall.MatchString(name)
}
