package listing

import (
	"path/filepath"
	"strings"

	"tokay/app/settings"
	"tokay/internal/app/sourcepath"
)

// localPaths lists where a recorded source may lie on this machine, likeliest first.
func localPaths(recorded string, prefixes []settings.Prefix) []string {
	plain := sourcepath.Plain(recorded)
	paths := prefixedPaths(recorded, prefixes)
	// On Windows, opening //host/share would contact a host that the profile chose.
	if own := filepath.FromSlash(plain); filepath.IsAbs(own) && !strings.HasPrefix(plain, "//") {
		paths = append(paths, own)
	}
	return paths
}

// prefixedPaths lists the places under the user's own folders.
func prefixedPaths(recorded string, prefixes []settings.Prefix) []string {
	plain := sourcepath.Plain(recorded)
	var paths []string
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(plain, prefix.From); ok {
			paths = append(paths, filepath.Join(prefix.To, filepath.FromSlash(rest)))
		}
	}
	return paths
}

// Locate derives the mapping that leads from a recorded path to the file that the user
// chose for it. Only the parts in which they differ are mapped, so it serves the rest of
// that source tree too: /builds/gecko/dom/a.cpp and /home/me/src/dom/a.cpp give
// "/builds/gecko/" to "/home/me/src/".
func Locate(recorded, chosen string) settings.Prefix {
	from := strings.SplitAfter(sourcepath.Plain(recorded), "/")
	to := strings.SplitAfter(filepath.ToSlash(chosen), "/")
	for len(from) > 0 && len(to) > 1 && from[len(from)-1] == to[len(to)-1] {
		from = from[:len(from)-1]
		to = to[:len(to)-1]
	}
	return settings.Prefix{From: strings.Join(from, ""), To: filepath.FromSlash(strings.Join(to, ""))}
}
