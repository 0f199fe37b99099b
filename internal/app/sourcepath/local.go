package sourcepath

import (
	"path/filepath"
	"strings"

	"tokay/app/settings"
)

// Local lists where a recorded source may lie on this machine, likeliest first.
func Local(recorded string, prefixes []settings.Prefix) []string {
	plain := Plain(recorded)
	paths := Prefixed(recorded, prefixes)
	// On Windows, opening //host/share would contact a host that the profile chose.
	if own := filepath.FromSlash(plain); filepath.IsAbs(own) && !strings.HasPrefix(plain, "//") {
		paths = append(paths, own)
	}
	return paths
}

// Prefixed lists the places under the user's own folders.
func Prefixed(recorded string, prefixes []settings.Prefix) []string {
	plain := Plain(recorded)
	var paths []string
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(plain, prefix.From); ok {
			paths = append(paths, filepath.Join(prefix.To, filepath.FromSlash(rest)))
		}
	}
	return paths
}
