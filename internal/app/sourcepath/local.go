package sourcepath

import (
	"path/filepath"
	"strings"

	"tokay/app/settings"
	"tokay/internal/pathname"
)

// Local lists where a recorded source may lie on this machine, likeliest first.
// It leaves out a path on the network, whose host the profile would have chosen.
func Local(recorded string, prefixes []settings.Prefix) []string {
	paths := Prefixed(recorded, prefixes)
	own := filepath.FromSlash(Plain(recorded))
	if filepath.IsAbs(own) && !pathname.IsNetwork(own) {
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
