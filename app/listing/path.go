package listing

import (
	"path/filepath"
	"strings"

	"tokay/app/settings"
	"tokay/internal/app/sourcepath"
)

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
