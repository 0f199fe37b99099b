package pathname

import "strings"

// IsNetwork reports whether merely looking at a path on Windows could contact a host that the path names.
// Windows takes either kind of slash, and reaches shares through \??\UNC\ too.
func IsNetwork(path string) bool {
	slashed := strings.ReplaceAll(path, `\`, "/")
	return strings.HasPrefix(slashed, "//") || strings.HasPrefix(slashed, "/??/")
}
