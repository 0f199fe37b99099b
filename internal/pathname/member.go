// Package pathname holds the rules for paths that several layers share: how a member of an archive is
// spelled, which names Windows refuses, and which paths lead to another machine.
package pathname

import (
	"os"
	"path/filepath"
	"strings"
)

// MemberMark joins an archive's path to a member's, as Android spells it.
const MemberMark = "!/"

// SplitMember parts a path into its archive and member. A plain path has no member.
// On Windows a backslash may stand for any slash, and the member comes back with slashes.
func SplitMember(path string) (file, member string) {
	// A folder's name may end in "!" too, so the archive is the first part that is a file.
	slashed := filepath.ToSlash(path)
	for at := 0; ; at += len(MemberMark) {
		next := strings.Index(slashed[at:], MemberMark)
		if next < 0 {
			return path, ""
		}
		at += next
		stat, err := os.Stat(path[:at])
		if err == nil && !stat.IsDir() {
			return path[:at], slashed[at+len(MemberMark):]
		}
	}
}

// InFolder reports whether a member lies below a folder of its archive. The folder may end in a slash,
// and the empty one is the archive's top.
func InFolder(member, folder string) bool {
	return folder == "" || strings.HasPrefix(member, strings.TrimSuffix(folder, "/")+"/")
}
