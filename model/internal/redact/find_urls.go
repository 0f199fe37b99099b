package redact

import (
	"regexp"
	"strconv"
	"strings"
)

// The forms of a URL with a scheme.
var (
	// A URL with slashes after its scheme, which may be escaped for JSON, or as a partition key spells it.
	slashedURL = regexp.MustCompile(`^(?i:[a-z][a-z0-9+.:-]*:\\*/\\*/|https?,)\S`)
	// One inside a word: escaped for a query, or as Firefox names its storage folders.
	escapedURL = regexp.MustCompile(`(?i)%(25)*3A(%(25)*2F|/)|https?%2C|(https?|moz-extension|file)\+\+\+`)
	// Any word can stand before a colon, so URLs without slashes are known by their schemes.
	bareURL = regexp.MustCompile(
		`^(?i:about|blob|data|file|jar|javascript|mailto|tel|urn|view-source|page-icon|moz-[a-z-]+):` +
			`(//\S|/[^/]|[^\s:/])`)
	// These hold spaces and quotes, so nothing marks their end.
	endlessURL = regexp.MustCompile(`^(?i:data|javascript):`)
	fileURL    = regexp.MustCompile(`^(?i:(jar:|view-source:)*file)(:|%|\+\+\+)`)
	webURL     = regexp.MustCompile(`^(?i:https?|wss?):`)
)

// The forms of a URL as a page spelled it, without its scheme and host.
var (
	queryStart   = regexp.MustCompile(`^\?[\w%.\[\]-]+=`)
	urlAttribute = regexp.MustCompile(`^(?i:src|srcset|href|action|poster)=["']|^url\(`)
	// scriptOrPage is a file that is a URL even in a name.
	scriptOrPage = regexp.MustCompile(`\w\.(m?js|x?html?|php|aspx?|jsp)$`)
	webResource  = regexp.MustCompile(
		`\w\.(css|json|wasm|map|svg|png|jpe?g|gif|webp|avif|ico|pdf|woff2?|mp[34]|m4[asv]|ogg|opus|wav|webm|m3u8|vtt)$`)
)

// startsURL tries the cheap tests first, which spares most words the regular expressions.
func startsURL(word, rest, head string) bool {
	if after, ok := strings.CutPrefix(rest, "://"); ok {
		// Firefox has a process called "file:// Content".
		return after != "" && after[0] != ' '
	}
	mayEndScheme := strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "::")
	if mayEndScheme && hasScheme(head) {
		return true
	}
	return strings.ContainsAny(word, "%+") && escapedURL.MatchString(word)
}

func hasScheme(text string) bool { return slashedURL.MatchString(text) || bareURL.MatchString(text) }

// matchURL is match for text that starts with a URL.
func (r *Redactor) matchURL(text string) (length int, standIn string) {
	url := text[:urlLength(text)]
	isRemoved := r.URLs || r.Extensions && isAddOnURL(url) || r.private.holdsURL(url)
	switch {
	case fileURL.MatchString(head(text)) && (isRemoved || r.Paths):
		return phraseLength(text), removedPath
	case isRemoved && endlessURL.MatchString(head(text)):
		return len(text), removedURL
	case r.Paths && holdsPath(url):
		// The path may go on after a space, beyond the end of the URL.
		return phraseLength(text), r.withoutPath(url, isRemoved)
	case isRemoved:
		return len(url), removedURL
	}
	return len(url), ""
}

// withoutPath returns what is left of a URL that holds a local path, as that of an error page does.
func (r *Redactor) withoutPath(url string, isRemoved bool) string {
	if isRemoved {
		return removedURL
	}
	page, _, hasQuery := strings.Cut(url, "?")
	if hasQuery && !holdsPath(page) {
		return page + "?" + removedPath
	}
	return removedPath
}

func startsRelativeURL(word, rest string, where textKind) bool {
	switch {
	case strings.HasPrefix(rest, "?") && queryStart.MatchString(head(rest)):
		return true
	case where == inCode:
		return false
	case startsAttribute(word, rest):
		return true
	case !strings.ContainsAny(word, "./") || startsInLocalFolder(word):
		return false
	case scriptOrPage.MatchString(word):
		return true
	}
	isRooted := strings.HasPrefix(strings.TrimLeft(word, "."), "/") && strings.Trim(word, "./") != ""
	return where == inText && (isRooted || webResource.MatchString(word))
}

func startsAttribute(word, rest string) bool {
	const longestName = len("srcset")
	mayBe := len(word) <= longestName && (strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, "("))
	return mayBe && urlAttribute.MatchString(word+head(rest))
}

// relativeURLLength is how far the URL reaches that startsRelativeURL has found. An attribute goes whole.
func relativeURLLength(text, word string) int {
	if !startsAttribute(word, text[len(word):]) {
		return urlLength(text)
	}
	opening := urlAttribute.FindString(text)
	closing := opening[len(opening)-1]
	if closing == '(' {
		closing = ')'
	}
	end := strings.IndexByte(text[len(opening):], closing)
	if end < 0 {
		return len(text)
	}
	return len(opening) + end + 1
}

func urlLength(text string) int { return lengthUntil(text, " \t\r\n\"<>") }

// unescape undoes percent-encoding, also where a URL in a URL has been encoded several times.
// Unlike url.PathUnescape, it passes over a stray percent sign.
func unescape(url string) string {
	const deepest = 3
	for range deepest {
		if !strings.Contains(url, "%") {
			break
		}
		url = escapedByte.ReplaceAllStringFunc(url, func(escape string) string {
			value, _ := strconv.ParseUint(escape[1:], 16, 8) // the pattern admits only two digits
			return string([]byte{byte(value)})
		})
	}
	return url
}

var escapedByte = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
