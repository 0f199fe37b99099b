package redact

import (
	"regexp"
	"strings"
)

// A textKind says what sort of text is searched, and so how little evidence is enough to remove a word.
type textKind uint8

const (
	// inText is free text. Anything in it that could be a URL, a path or a host is taken for one.
	inText textKind = iota
	// inName is a name such as "browser.startup.page", whose dots are seldom those of a host or a file.
	inName
	// inCode is a function's name, which may also hold slashes, as "outer/inner/<" does.
	inCode
)

// headLength is enough text to tell what starts at a word. The bound keeps the search linear.
const headLength = 64

// The part of an e-mail address that follows its first word. An add-on's ID has the same form.
var (
	addressEnd     = regexp.MustCompile(`^@(([\pL\pN_-]+\.)+\pL{2,}|jetpack\b)`)
	escapedAddress = regexp.MustCompile(`\w%(25)*40([\w-]+\.)+[A-Za-z]{2}`)
)

// search returns text with a stand-in for everything in it that is to be removed.
func (r *Redactor) search(text string, where textKind) string {
	if r.sampleLabels != nil && where != inCode {
		text = r.sampleLabels.Replace(text)
	}
	if !r.ChangesText() {
		return text
	}
	if strings.ContainsAny(text, `:/\.%+,?@=`) {
		text = r.replaceWords(text, where)
	}
	if r.Extensions {
		text = r.addOns.remove(text, where)
	}
	return text
}

func (r *Redactor) replaceWords(text string, where textKind) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		startsNothing := !inWord(text[at]) && text[at] != '?'
		if startsNothing || where == inCode && joinsFunctions(text, at) {
			at++
			continue
		}
		length, standIn := r.match(text[at:], where)
		if standIn != "" {
			out.WriteString(text[copied:at])
			out.WriteString(standIn)
			copied = at + length
		}
		at += max(1, length)
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// joinsFunctions reports whether text has the slash there that joins the names of nested script functions,
// as in "load/promise</onError", and not one that starts a path.
func joinsFunctions(text string, at int) bool {
	followsName := at > 0 && (text[at-1] == '<' || text[at-1] == ']')
	return text[at] == '/' && followsName && !startsInLocalFolder(head(text[at:]))
}

// match returns how much of text, which starts with a word or a question mark, is one thing.
// It also returns what replaces that thing, which is empty if it stays.
func (r *Redactor) match(text string, where textKind) (length int, standIn string) {
	for length < len(text) && inWord(text[length]) {
		length++
	}
	word := text[:length]
	rest := text[length:]
	switch {
	case startsURL(word, rest, head(text)):
		return r.matchURL(text)
	case r.Paths && startsPath(word, head(text)):
		return phraseLength(text), removedPath
	case r.URLs && startsRelativeURL(word, rest, where):
		return relativeURLLength(text, word), removedURL
	}
	address := addressLength(word, rest)
	switch {
	case address > 0:
		return address, r.addressStandIn(text[:address], where)
	case r.Paths && isRelativePath(word, where):
		return length, removedPath
	case r.hosts.holdsPartOf(word), r.URLs && startsHost(word, head(text), where):
		return urlLength(text), removedURL
	}
	return length, ""
}

// addressLength returns the length of the e-mail address that starts with word, or 0.
func addressLength(word, rest string) int {
	if strings.Contains(word, "%") && escapedAddress.MatchString(word) {
		return len(word)
	}
	if word == "" || !strings.HasPrefix(rest, "@") {
		return 0
	}
	end := addressEnd.FindString(rest[:min(len(rest), longestHost)])
	if end == "" {
		return 0
	}
	return len(word) + len(end)
}

func (r *Redactor) addressStandIn(address string, where textKind) string {
	switch {
	case r.addOns.ids[address] && r.Extensions:
		return removedAddOn
	case r.addOns.ids[address]:
		return ""
	case r.URLs || r.FreeText || r.Extensions && where != inCode:
		// A profile does not always list its add-ons, so any address could be an ID.
		return removedAddress
	}
	return ""
}

func head(text string) string { return text[:min(len(text), headLength)] }

func inWord(b byte) bool {
	return isAlphanumeric(b) || strings.IndexByte(`/\._-+~%$`, b) >= 0
}

// isAlphanumeric counts every byte outside ASCII as a part of a letter.
func isAlphanumeric(b byte) bool {
	return b >= 0x80 || b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z'
}

// lengthUntil stops at one of stops, or at a last bracket that closes one from before text.
func lengthUntil(text, stops string) int {
	end := strings.IndexAny(text, stops)
	if end >= 0 {
		text = text[:end]
	}
	if strings.HasSuffix(text, ")") && strings.Count(text, ")") > strings.Count(text, "(") {
		return len(text) - 1
	}
	return len(text)
}
