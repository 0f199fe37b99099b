package locate

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tokay/internal/pathname"
	"tokay/symbolicate/internal/object"
)

// Places is where one search looks, apart from the library's recorded paths.
type Places struct {
	Indexes     []*Index // of the user's paths
	ProfileDir  string
	Profile     *Index // of ProfileDir, or nil
	System      []string
	Environment Environment
	// SharedCaches are the indexes of Environment.SharedCacheFolders.
	SharedCaches []*Index
	// IgnoresRecorded is set if recorded paths mean nothing on this machine.
	IgnoresRecorded bool
	// Cached returns the downloads kept under an ID.
	Cached func(id string) []string
}

// SystemFolders are where Linux and the BSDs install debug files.
var SystemFolders = []string{"/usr/lib/debug", "/usr/local/lib/debug"}

// Paths lists where a module's files may be, in the order of the search. Most will not exist.
func (p *Places) Paths(m Module) []string { return followPointers(p.entries(m)) }

// Skipped lists the places that are named for a module and that Paths leaves out: network paths,
// and pointers that lead to no file.
func (p *Places) Skipped(m Module) []Skipped {
	skipped := p.Environment.skipped(m)
	seen := map[string]bool{}
	for _, path := range p.entries(m) {
		if !isPointer(path) || seen[path] {
			continue
		}
		seen[path] = true
		_, err := followPointer(path)
		if err != nil && !IsAbsent(err) {
			skipped = append(skipped, Skipped{path, Cause(err)})
		}
	}
	return skipped
}

// entries lists the paths of a module's files, and of the pointers that stand for some of them.
func (p *Places) entries(m Module) []string {
	var paths []string
	for _, index := range p.Indexes {
		paths = append(paths, index.plain.find(m)...)
	}
	recorded := slices.Compact([]string{p.Local(m.DebugPath), p.Local(m.Path)})
	recorded = slices.DeleteFunc(recorded, func(path string) bool { return path == "" })
	for _, path := range recorded {
		paths = append(paths, path)
		paths = append(paths, m.beside(path)...)
	}
	if p.Profile != nil {
		paths = append(paths, p.Profile.plain.find(m)...)
		paths = append(paths, m.inFolder(p.ProfileDir)...)
		paths = append(paths, m.inBuildIDTree(p.ProfileDir)...)
		paths = append(paths, m.inStore(p.ProfileDir)...)
	}
	for _, root := range p.System {
		paths = append(paths, m.inBuildIDTree(root)...)
		for _, path := range recorded {
			paths = append(paths, m.inFolder(filepath.Join(root, filepath.Dir(path)))...)
		}
	}
	for _, index := range p.SharedCaches {
		paths = append(paths, index.plain.find(m)...)
	}
	return slices.Concat(paths, p.Environment.paths(m), p.Cached(m.ID), p.Cached(m.CodeID))
}

// Local returns a recorded path as this machine would open it, or "" if it has no meaning here.
func (p *Places) Local(recorded string) string {
	if p.IgnoresRecorded || !strings.ContainsAny(recorded, `/\`) {
		return ""
	}
	return resolve(p.ProfileDir, recorded)
}

// isDrivePath reports whether a path starts as `C:\` does.
func isDrivePath(path string) bool {
	return len(path) > 2 && path[1] == ':' && (path[2] == '\\' || path[2] == '/')
}

// resolve takes a relative path from dir. It returns "" for a network path and for another
// system's absolute path.
func resolve(dir, path string) string {
	slashed := strings.ReplaceAll(path, `\`, "/")
	switch {
	case path == "" || pathname.IsNetwork(path):
		return ""
	case filepath.IsAbs(path):
		return path
	case dir == "" || slashed[0] == '/' || strings.Contains(slashed, ":"):
		return ""
	}
	return filepath.Join(dir, slashed)
}

// Linked lists where the debug file that a binary names may be.
func (p *Places) Linked(binary, debugFile string) []string {
	name := Base(debugFile)
	if name == "" {
		return nil
	}
	var paths []string
	for _, dir := range foldersOf(binary) {
		paths = append(paths, filepath.Join(dir, name), filepath.Join(dir, ".debug", name))
		for _, root := range p.System {
			paths = append(paths, filepath.Join(root, dir, name))
		}
	}
	return append(append(paths, resolve("", debugFile)), p.named(name)...)
}

// named returns the indexed files of one name.
func (p *Places) named(name string) []string {
	var paths []string
	for _, index := range p.Indexes {
		paths = append(paths, index.plain.byName[nameKey(name)]...)
	}
	if p.Profile != nil {
		paths = append(paths, p.Profile.plain.byName[nameKey(name)]...)
	}
	return paths
}

// foldersOf returns a file's folder and, if it is a link, its target's.
func foldersOf(path string) []string {
	return slices.Compact([]string{filepath.Dir(path), filepath.Dir(Real(path))})
}

// Real returns a path without symbolic links, by which a file is known only once.
func Real(path string) string {
	file, member := SplitMember(path)
	target, err := filepath.EvalSymlinks(file)
	switch {
	case err != nil:
		return path
	case member != "":
		return target + memberMark + member
	}
	return target
}

// beside lists the places around a binary, which for macOS include those around its bundle.
func (m Module) beside(binary string) []string {
	var paths []string
	for _, dir := range foldersOf(binary) {
		paths = append(paths, m.inFolder(dir)...)
	}
	for dir := filepath.Dir(binary); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if hasExtension(dir, ".app", ".framework", ".bundle", ".xpc") {
			paths = append(paths, inDSYM(dir+".dSYM")...)
		}
	}
	return paths
}

func (m Module) inFolder(dir string) []string {
	var paths []string
	for _, name := range m.fileNames() {
		path := filepath.Join(dir, name)
		paths = append(paths, path, path+".gz", filepath.Join(dir, ".debug", name))
	}
	return append(paths, inDSYM(filepath.Join(dir, Base(m.Name)+".dSYM"))...)
}

func inDSYM(bundle string) []string {
	return FilesIn(filepath.Join(bundle, "Contents", "Resources", "DWARF"), "")
}

// FilesIn lists the entries of a folder whose names have a prefix, or nothing if it cannot.
func FilesIn(dir, prefix string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func (m Module) inBuildIDTree(root string) []string {
	tree := filepath.Join(root, ".build-id")
	if IsID(m.CodeID) {
		binary := filepath.Join(tree, m.CodeID[:2], m.CodeID[2:])
		return []string{binary + ".debug", binary}
	}
	guid, err := hex.DecodeString(m.ID[:min(len(m.ID), guidDigits)])
	swapped := object.DebugID(guid, true, 0)
	if err != nil || len(guid) != guidDigits/2 || swapped == "" {
		return nil
	}
	// Every build ID has at least 8 bytes. A little-endian file's are swapped in its Breakpad ID.
	var paths []string
	for _, id := range []string{swapped, m.ID} {
		id = strings.ToLower(id)
		paths = append(paths, FilesIn(filepath.Join(tree, id[:2]), id[2:16])...)
	}
	return paths
}
