package gecko

import (
	"regexp"
	"strconv"
	"strings"

	"tokay/model"
)

// location is a raw frame's location string, taken apart.
type location struct {
	model.Func        // of kind Unnamed for an address
	lib        string // of a Native function
	line       int32  // being executed, if a Native location says
	source     int    // row of the process's sources, or None
}

func parseLocation(text string) location {
	l := location{Func: model.Func{Name: text, Lib: model.None}, source: model.None}
	if strings.HasPrefix(text, "0x") {
		l.Kind = model.Unnamed
	} else if !l.parseNative(text) {
		l.parseScript(text)
	}
	return l
}

// parseHex reads the number in a name such as "0x1a2b" or "fun_1a00".
func parseHex(text, prefix string) (uint64, bool) {
	digits, found := strings.CutPrefix(text, prefix)
	if !found {
		return 0, false
	}
	value, err := strconv.ParseUint(digits, 16, 64)
	return value, err == nil
}

// parseNative takes "NAME (in LIB)", perhaps followed by " + N" or " (FILE:LINE)".
func (l *location) parseNative(text string) bool {
	name, rest, found := cutLast(text, " (in ")
	if !found {
		return false
	}
	lib, suffix, found := strings.Cut(rest, ")")
	offset, hasOffset := strings.CutPrefix(suffix, " + ")
	switch {
	case !found:
		return false
	case suffix == "", hasOffset && isDecimal(offset):
	case strings.HasPrefix(suffix, " (") && strings.HasSuffix(suffix, ")") && strings.Contains(suffix, ":"):
		l.File, l.line, _ = cutNumber(suffix[2:len(suffix)-1], ":")
	default:
		return false
	}
	l.Kind, l.Name, l.lib = model.Native, strings.TrimPrefix(name, "non-virtual thunk to "), lib
	return true
}

// parseScript takes "NAME (URL:LINE:COLUMN)[SOURCE]". All but the URL and line is optional.
func (l *location) parseScript(text string) {
	source := model.None
	if inner, closed := strings.CutSuffix(text, "]"); closed {
		rest, row, found := cutNumber(inner, "[")
		if !found {
			return
		}
		text, source = rest, int(row)
	}
	name := ""
	if inner, closed := strings.CutSuffix(text, ")"); closed {
		if name, text, closed = cutLast(inner, " ("); !closed {
			return
		}
	}
	url, line, found := cutNumber(text, ":")
	if !found || url == "" {
		return
	}
	l.Line = line
	if rest, first, hasTwo := cutNumber(url, ":"); hasTwo && rest != "" {
		url, l.Line, l.Column = rest, first, line
	}
	if _, last, isChain := cutLast(url, " -> "); isChain {
		url = last
	}
	if name == "" {
		name = "(root scope) " + url
	}
	l.Kind, l.Name, l.File, l.source = model.Script, name, url, source
}

func cutLast(text, separator string) (before, after string, found bool) {
	// Most texts lack the separator, which a forward search finds out many times sooner.
	if !strings.Contains(text, separator) {
		return text, "", false
	}
	at := strings.LastIndex(text, separator)
	return text[:at], text[at+len(separator):], true
}

// cutNumber takes a separator and decimal digits off the end of text.
func cutNumber(text, separator string) (rest string, number int32, found bool) {
	rest, digits, found := cutLast(text, separator)
	if !found || !isDecimal(digits) {
		return text, 0, false
	}
	return rest, position(parseNumber(digits)), true
}

func isDecimal(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

var domCall = regexp.MustCompile(`^(?:[gs]et )?\w+(?:\.\w+| constructor)$`)

// guessRelevance marks the old labels that stand for entering a script or calling into the DOM.
func guessRelevance(label *model.Func) {
	name, entersScript := strings.CutPrefix(label.Name, "AutoEntryScript ")
	label.Name, label.RelevantForJS = name, entersScript || domCall.MatchString(name)
}
