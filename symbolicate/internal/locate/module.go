package locate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tokay/symbolicate/internal/object"
)

// Module is what is known of one build of a library. Any of it may be empty, and all of it
// may come from an untrusted file.
type Module struct {
	Name, DebugName string
	Path, DebugPath string // as recorded, perhaps on another system
	ID              string // upper case
	CodeID          string // lower case
}

// HasID reports whether files can be checked against the module.
func (m Module) HasID() bool { return m.ID != "" || m.CodeID != "" }

// Fits reports whether a file describes this very build.
func (m Module) Fits(info object.Info) bool {
	if m.ID != "" && info.ID != "" {
		return m.ID == info.ID
	}
	return m.CodeID != "" && m.CodeID == info.CodeID
}

// Windows reports whether the module is a Windows program or DLL.
func (m Module) Windows() bool {
	return hasExtension(m.DebugName, ".pdb") || hasExtension(m.Name, ".dll", ".exe", ".sys")
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// Base returns the last part of a path from any system.
func Base(recorded string) string { return recorded[strings.LastIndexAny(recorded, `/\`)+1:] }

// fileNames are the names that the module's binary and symbol files usually have.
func (m Module) fileNames() []string {
	name := Base(m.Name)
	debugName := cmp.Or(Base(m.DebugName), name)
	names := []string{name, debugName, symName(debugName), name + ".sym"}
	if m.Windows() {
		stem := strings.TrimSuffix(name, path.Ext(name))
		names = append(names, stem+".pdb", stem+".pd_", stem+".sym", compressedName(debugName), compressedName(name))
	}
	names = append(names, name+".debug", name+".dbg")
	names = append(names, m.kernelFileNames()...)
	var distinct []string
	for _, candidate := range names {
		// An empty name leaves only an extension, and ".." would leave the folder.
		if !strings.HasPrefix(candidate, ".") && candidate != "" && !slices.Contains(distinct, candidate) {
			distinct = append(distinct, candidate)
		}
	}
	return distinct
}

func (m Module) nameKeys() []string {
	names := m.fileNames()
	for i := range names {
		names[i] = nameKey(names[i])
	}
	return names
}

// Names reports whether a file is called as the module's files are, or calls its module so.
func (m Module) Names(path string, info object.Info) bool {
	keys := m.nameKeys()
	return slices.Contains(keys, nameKey(path)) || slices.Contains(keys, nameKey(info.Name))
}

// nameKey ignores case, as Windows and macOS do, and a compressor's extension.
func nameKey(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(Base(path)), ".gz"), ".xz")
}

func symName(debugName string) string {
	if hasExtension(debugName, ".pdb") {
		debugName = debugName[:len(debugName)-len(".pdb")]
	}
	return debugName + ".sym"
}
