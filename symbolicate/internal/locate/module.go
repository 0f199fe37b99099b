package locate

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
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
		names = append(names, stem+".pdb", stem+".pd_", stem+".sym", cabinetName(debugName), cabinetName(name))
	}
	names = append(names, name+".debug", name+".dbg")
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

func cabinetName(name string) string {
	if name == "" {
		return ""
	}
	return name[:len(name)-1] + "_"
}

// Layout is a way to arrange a store of symbol files, on disk or on a server.
type Layout uint8

// The layouts, which can be combined as a set.
const (
	Debuginfod Layout = 1 << iota
	BreakpadStore
	Symstore
)

// StoreFile is a place where a store may keep one of a module's files.
type StoreFile struct {
	Layout Layout
	Path   string // relative, with slashes; each part is safe in a URL and on disk
	Name   string // for the file once it is unpacked
	Binary bool
}

var (
	safeName = regexp.MustCompile(`^[A-Za-z0-9_~+-][A-Za-z0-9._~+-]{0,199}$`)
	hexID    = regexp.MustCompile(`^[0-9A-Fa-f]{8,128}$`)
)

// IsID reports whether text has the shape of an ID, and so is safe as a file's name.
func IsID(text string) bool { return hexID.MatchString(text) }

const guidDigits = 32

// StoreFiles lists the places in order of preference, binaries last. Names and IDs that
// could change the shape of a path have none.
func (m Module) StoreFiles() []StoreFile {
	var symbols, binaries []StoreFile
	name, debugName := m.Name, cmp.Or(m.DebugName, m.Name)
	// A Mach-O file's code ID is its UUID, which starts its Breakpad ID unswapped.
	machO := len(m.CodeID) == guidDigits && strings.HasPrefix(m.ID, strings.ToUpper(m.CodeID))
	if IsID(m.CodeID) && !m.Windows() && !machO {
		local := name
		if !safeName.MatchString(name) {
			local = m.CodeID
		}
		symbols = append(symbols, StoreFile{Debuginfod, "buildid/" + m.CodeID + "/debuginfo", local + ".debug", false})
		binaries = append(binaries, StoreFile{Debuginfod, "buildid/" + m.CodeID + "/executable", local, true})
	}
	if IsID(m.ID) && len(m.ID) > guidDigits && safeName.MatchString(debugName) {
		dir := debugName + "/" + m.ID[:guidDigits] + strings.ToLower(m.ID[guidDigits:]) + "/"
		symbols = append(symbols, StoreFile{BreakpadStore, dir + symName(debugName), symName(debugName), false})
		if m.Windows() {
			symbols = append(symbols, symstoreFiles(debugName, m.ID, false)...)
		} else if !machO {
			symbols = append(symbols, StoreFile{BreakpadStore, dir + debugName + ".dbg.gz", debugName + ".dbg", false})
		}
	}
	if m.Windows() && IsID(m.CodeID) && safeName.MatchString(name) {
		binaries = append(binaries, symstoreFiles(name, strings.ToUpper(m.CodeID[:8])+m.CodeID[8:], true)...)
	}
	return append(symbols, binaries...)
}

func symstoreFiles(name, id string, binary bool) []StoreFile {
	dir := name + "/" + id + "/"
	return []StoreFile{{Symstore, dir + name, name, binary}, {Symstore, dir + cabinetName(name), name, binary}}
}

// idInStorePath returns the ID of ".../NAME/ID/NAME.EXTENSION" in lower case, or "".
func idInStorePath(file string) string {
	dir, base := filepath.Split(file)
	id := filepath.Base(dir)
	if len(id) <= guidDigits || !IsID(id) {
		return ""
	}
	if name := filepath.Base(filepath.Join(dir, "..")); strings.HasPrefix(base, strings.TrimSuffix(name, path.Ext(name))) {
		return strings.ToLower(id)
	}
	return ""
}
