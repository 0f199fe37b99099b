package redact

import (
	"regexp"
	"strings"
)

var (
	// A URL with slashes after its scheme, which may be escaped for JSON, or as a partition key spells it.
	slashedURL = regexp.MustCompile(`^(?i:[a-z][a-z0-9+.:-]*:\\*/\\*/|https?,)`)
	// One inside a word: escaped for a query, or as Firefox names its storage folders.
	escapedURL = regexp.MustCompile(`(?i)%(25)*3A%(25)*2F|https?%2C|(https?|moz-extension)\+\+\+`)
	// Any word can stand before a colon, so URLs without slashes are known by their schemes.
	bareURL = regexp.MustCompile(`^(?i:about|blob|data|file|jar|javascript|mailto|tel|urn|view-source|page-icon|moz-[a-z-]+):[^\s:]`)
	// These hold spaces and quotes, so nothing marks their end.
	endlessURL   = regexp.MustCompile(`^(?i:data|javascript):`)
	fileURL      = regexp.MustCompile(`^(?i:(jar:|view-source:)*file)(:|%)`)
	absolutePath = regexp.MustCompile(`^((~|\.\.?)?(\\*/|%2[Ff])+[\pL\pN._~$@]|[A-Za-z]:[\\/]|(\.\.?|\\|%\w+%)\\+[\pL\pN.?$])`)
	extension    = regexp.MustCompile(`[\\/].*\.[A-Za-z]`)
	sourceFile   = regexp.MustCompile(`[\\/].*\.([cm]?[jt]sx?|jsm|vue|svelte|wasm|x?html?|[ch](c|pp|xx)?|mm?|rs|inc|go|swift|java|kt|py)\b`)
)

// replace walks the words of text. isRelative says whether a word with a slash is a path.
func (r *Redactor) replace(text string, isRelative func(word string) bool) string {
	if !r.ChangesText() || !strings.ContainsAny(text, `:/\.%+,`) {
		return text
	}
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		if !inWord(text[at]) {
			at++
			continue
		}
		length, standIn := r.match(text[at:], isRelative)
		if standIn != "" {
			out.WriteString(text[copied:at])
			out.WriteString(standIn)
			copied = at + length
		}
		at += length
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// match returns how much of text, which starts a word, is one thing, and what replaces that.
func (r *Redactor) match(text string, isRelative func(string) bool) (length int, standIn string) {
	for length < len(text) && inWord(text[length]) {
		length++
	}
	word := text[:length]
	// Enough to tell what starts here, and the bound keeps the work linear.
	head := text[:min(len(text), 64)]
	switch {
	case startsURL(word, text[length:], head):
		return r.matchURL(text, head)
	case !strings.ContainsAny(word, `/\%`) && length > 1:
	case absolutePath.MatchString(head):
		if r.Paths {
			return phraseLength(text), removedPath
		}
	case r.Paths && isRelative(word):
		return length, removedPath
	}
	if r.namesHost(word) {
		return urlLength(text), removedURL
	}
	return length, ""
}

func (r *Redactor) matchURL(text, head string) (length int, standIn string) {
	switch {
	case fileURL.MatchString(head):
		return phraseLength(text), removedPath
	case r.URLs && endlessURL.MatchString(head):
		return len(text), removedURL
	case r.URLs:
		return urlLength(text), removedURL
	}
	return urlLength(text), ""
}

// startsURL tries the cheap tests first, which spares most words the regular expressions.
func startsURL(word, rest, head string) bool {
	mayEndScheme := strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "::")
	return strings.HasPrefix(rest, "://") || mayEndScheme && hasScheme(head) || strings.ContainsAny(word, "%+") && escapedURL.MatchString(word)
}

func hasScheme(text string) bool { return slashedURL.MatchString(text) || bareURL.MatchString(text) }

func inWord(b byte) bool {
	return b >= 0x80 || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z' || strings.IndexByte(`/\._-+~%$`, b) >= 0
}

func urlLength(text string) int { return lengthUntil(text, " \t\r\n\"<>") }

// phraseLength is how far a path reaches. Folders and files have spaces in their names.
func phraseLength(text string) int { return lengthUntil(text, "\t\r\n\"<>|") }

// lengthUntil stops at one of stops, or at a last bracket that closes one from before text.
func lengthUntil(text, stops string) int {
	if end := strings.IndexAny(text, stops); end >= 0 {
		text = text[:end]
	}
	if strings.HasSuffix(text, ")") && strings.Count(text, ")") > strings.Count(text, "(") {
		return len(text) - 1
	}
	return len(text)
}

// isRelativePath tells "a/b.txt" and "a/b/c" from "text/html" and "http/1.0".
func isRelativePath(word string) bool {
	return strings.Count(word, "/")+strings.Count(word, `\`) >= 2 && strings.Trim(word, `/\`) != "" || extension.MatchString(word)
}

func isSourcePath(word string) bool { return sourceFile.MatchString(word) }
