package workspace

import (
	"cmp"
	"os"
	"path"
	"path/filepath"

	"tokay/app"
	"tokay/internal/pathname"
)

// Location is where a file or folder lies. Both paths have forward slashes, on every system.
// Either may name a member of an archive, as in "base.apk!/lib/x86/libxul.so".
type Location struct {
	// Relative starts from the workspace's folder. It is empty for a file on another drive.
	Relative string `json:"relative,omitzero"`
	// Absolute is set only for a file outside that folder, which stays behind when the folder moves.
	Absolute string `json:"absolute,omitzero"`
}

// String names the location in messages.
func (l Location) String() string { return cmp.Or(l.Relative, l.Absolute) }

// locate returns the location of a path, as seen from a folder that realPath has given.
func locate(folder, target string) Location {
	target = inRealFolder(target)
	var location Location
	relative, err := filepath.Rel(folder, target)
	if err == nil {
		location.Relative = filepath.ToSlash(relative)
	}
	if !isWithin(folder, target) {
		location.Absolute = filepath.ToSlash(target)
	}
	return location
}

// paths lists the places that a location may mean, likeliest first.
func (l Location) paths(folder string) []string {
	var paths []string
	if l.Relative != "" {
		paths = append(paths, filepath.Join(folder, filepath.FromSlash(l.Relative)))
	}
	if isOnThisMachine(l.Absolute) {
		paths = append(paths, filepath.Clean(filepath.FromSlash(l.Absolute)))
	}
	return paths
}

// find returns the first of a location's places that exists, or "".
func (l Location) find(folder string) string {
	for _, candidate := range l.paths(folder) {
		// For a member of an archive, this is the archive.
		_, err := os.Stat(app.ParseInput(candidate, nil).Path)
		if err == nil {
			return candidate
		}
	}
	return ""
}

func (l Location) name() string { return path.Base(l.String()) }

// isOnThisMachine reports whether a path starts at the root or at a drive's letter. On Windows, merely
// looking at //host/share would contact a host that the workspace chose.
func isOnThisMachine(slashed string) bool {
	native := filepath.FromSlash(slashed)
	const driveLength = len("C:")
	return filepath.IsAbs(native) && len(filepath.VolumeName(native)) <= driveLength && !pathname.IsNetwork(slashed)
}

// isWithin reports whether a path is a folder itself, or lies under it.
func isWithin(folder, target string) bool {
	relative, err := filepath.Rel(folder, target)
	return err == nil && filepath.IsLocal(relative)
}

// realPath makes a path absolute and follows its links, since ".." leads out of a link's target.
func realPath(name string) string {
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return inRealFolder(name)
	}
	return absolute(target)
}

// inRealFolder is realPath for the folders of a path. A link in the last place stays, since it moves with its folder.
func inRealFolder(name string) string {
	name = absolute(name)
	parent := filepath.Dir(name)
	if parent == name {
		return name
	}
	return filepath.Join(realPath(parent), filepath.Base(name))
}

func absolute(name string) string {
	full, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	return full
}
