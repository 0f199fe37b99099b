package sourcemap

import (
	"encoding/base64"
	"net/url"
	"path"
	"regexp"
	"strings"
)

var schemePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)

// HasScheme reports whether a URL is absolute. A path that starts with a Windows drive counts as one.
func HasScheme(reference string) bool {
	return schemePattern.MatchString(reference)
}

// Resolve returns the URL that a reference has beside another URL, or beside a path with slashes.
// It escapes nothing, since the result is for people to read.
func Resolve(base, reference string) string {
	reference = strings.ReplaceAll(reference, `\`, "/")
	if HasScheme(reference) {
		origin, rest := splitOrigin(reference)
		return origin + cleaned(rest)
	}
	if strings.HasPrefix(reference, "//") {
		return schemePattern.FindString(base) + reference
	}
	origin, basePath := splitOrigin(WithoutQuery(strings.ReplaceAll(base, `\`, "/")))
	if !strings.HasPrefix(reference, "/") {
		if basePath == "" && origin != "" {
			basePath = "/"
		}
		reference = basePath[:strings.LastIndexByte(basePath, '/')+1] + reference
	}
	return origin + cleaned(reference)
}

// splitOrigin parts a URL after its scheme and host.
func splitOrigin(address string) (origin, rest string) {
	scheme := schemePattern.FindString(address)
	afterSlashes, hasHost := strings.CutPrefix(address[len(scheme):], "//")
	if scheme == "" || !hasHost {
		return scheme, address[len(scheme):]
	}
	host, _, _ := strings.Cut(afterSlashes, "/")
	origin = scheme + "//" + host
	return origin, address[len(origin):]
}

// cleaned takes the dots out of a path, and leaves its query alone.
func cleaned(reference string) string {
	plain := WithoutQuery(reference)
	if plain == "" {
		return reference
	}
	return path.Clean(plain) + reference[len(plain):]
}

// WithoutQuery cuts a URL before its query or fragment.
func WithoutQuery(address string) string {
	end := strings.IndexAny(address, "?#")
	if end < 0 {
		return address
	}
	return address[:end]
}

// IsInline reports whether a map's URL holds the map itself.
func IsInline(address string) bool {
	const scheme = "data:"
	return len(address) >= len(scheme) && strings.EqualFold(address[:len(scheme)], scheme)
}

// DecodeInline returns the content of a data: URL (RFC 2397).
func DecodeInline(address string) ([]byte, error) {
	header, body, _ := strings.Cut(address, ",")
	// Some writers leave percent signs as they are, and browsers accept that.
	unescaped, err := url.PathUnescape(body)
	if err == nil {
		body = unescaped
	}
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return []byte(body), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(body, "= \t\r\n"))
	if err != nil {
		return nil, damagedf("its data: URL is not valid base64")
	}
	return data, nil
}

// Links is what the comments at the end of a generated script say. Either field may be empty.
type Links struct {
	MapURL string
	// DebugID is in lower case.
	DebugID string
}

// LinksOf reads the comments that follow a script's last code. Text that only looks like such a comment,
// as in a string further up, does not count.
func LinksOf(script string) Links {
	var links Links
	for script != "" {
		script = strings.TrimRight(script, " \t\r\n")
		start := strings.LastIndexAny(script, "\r\n") + 1
		line := strings.TrimSpace(script[start:])
		script = script[:start]
		if links.MapURL == "" {
			links.MapURL = commentValue(line, "sourceMappingURL=")
		}
		if links.DebugID == "" {
			links.DebugID = strings.ToLower(commentValue(line, "debugId="))
		}
		isComment := strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") && strings.HasSuffix(line, "*/")
		if !isComment {
			break
		}
	}
	return links
}

// commentValue returns what follows a key in a comment that ends a line, or "".
func commentValue(line, key string) string {
	at := strings.LastIndex(line, key)
	if at < 0 {
		return ""
	}
	value := strings.TrimSpace(strings.TrimSuffix(line[at+len(key):], "*/"))
	if strings.ContainsAny(value, "\"'` \t") {
		return ""
	}
	for _, opening := range []string{"//#", "//@", "/*#", "/*@"} {
		if strings.HasSuffix(strings.TrimRight(line[:at], " \t"), opening) {
			return value
		}
	}
	return ""
}
