package redact

import (
	"regexp"
	"strings"
)

// localRoots are the usual top folders of Linux, macOS and Android. They tell a path from a URL without a host.
const localRoots = `(home|Users|root|tmp|var|opt|usr|lib|lib64|bin|etc|srv|mnt|media|run|proc|sys|dev|snap|nix|` +
	`builds?|private|Volumes|Applications|Library|System|system|data|storage|sdcard)/`

var (
	absolutePath = regexp.MustCompile(
		`^((~|\.\.?)?(\\*/|%2[Ff])+[\pL\pN._~$@]|[A-Za-z](:[\\/]|%3[Aa]%5[Cc])|(\.\.?|\\|%\w+%)\\+[\pL\pN.?$])`)
	localPath     = regexp.MustCompile(`^(~/|/` + localRoots + `)`)
	withExtension = regexp.MustCompile(`[\\/].*\.[A-Za-z]`)
	sourceFile    = regexp.MustCompile(
		`[\\/].*\.([cm]?[jt]sx?|jsm|vue|svelte|wasm|x?html?|[ch](c|pp|xx)?|mm?|rs|inc|go|swift|java|kt|py)\b`)

	// pathInURL finds a file: URL, a Windows path, the way in which development servers name a local file,
	// or a Unix path that is a parameter or follows an empty host.
	pathInURL = regexp.MustCompile(
		`(?i:\bfile:/)|\b[A-Za-z]:(\\|/[^/])|\\\\\w|/@fs/|=~/|([=,;'"(\s]|:/{0,2})/` + localRoots)
	// pathInParameter finds a path under any folder. In a web URL that is more likely a page to go to.
	pathInParameter = regexp.MustCompile(`[=\s]/[^/&]+/`)
)

func startsPath(word, head string) bool {
	mayBe := strings.ContainsAny(word, `/\%`) || len(word) == 1
	return mayBe && absolutePath.MatchString(head)
}

func startsInLocalFolder(word string) bool { return localPath.MatchString(word) }

// isRelativePath tells "a/b.txt" and "a/b/c" from "text/html" and "http/1.0".
func isRelativePath(word string, where textKind) bool {
	slashes := strings.Count(word, "/") + strings.Count(word, `\`)
	switch {
	case slashes == 0:
		return false
	case where == inCode:
		return sourceFile.MatchString(word)
	}
	return slashes >= 2 && strings.Trim(word, `/\`) != "" || withExtension.MatchString(word)
}

// holdsPath reports whether a URL has a local path inside it.
func holdsPath(url string) bool {
	url = unescape(url)
	return pathInURL.MatchString(url) || !webURL.MatchString(url) && pathInParameter.MatchString(url)
}

// phraseLength is how far a path reaches. Folders and files have spaces in their names.
func phraseLength(text string) int { return lengthUntil(text, "\t\r\n\"<>|") }
