package locate

// This file knows the layouts of symbol stores. They are defined by the debuginfod(8) manual page,
// Breakpad's "Symbol Files" page, and Microsoft's "Symbol Store Folder Tree".

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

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
	// Path is relative, with slashes, and never leads out of the store. In a URL, each of its parts
	// must be escaped.
	Path string
	// Name is for the file once it is unpacked.
	Name   string
	Binary bool
}

// IsPointer reports whether the place holds the path of the file instead of the file.
func (f StoreFile) IsPointer() bool { return f.Layout == Symstore && isPointer(f.Path) }

// InTwoTiers returns the places in a Symstore with index2.txt at its top. Such a store keeps each
// name under a folder of its first two letters, which some tools write in lower case.
func (f StoreFile) InTwoTiers() []StoreFile {
	name, _, _ := strings.Cut(f.Path, "/")
	letters := []rune(name)
	// Windows drops the dots and spaces at the end of a folder's name.
	tier := strings.TrimRight(string(letters[:min(2, len(letters))]), ". ")
	if f.Layout != Symstore || tier == "" {
		return nil
	}
	var files []StoreFile
	for _, folder := range slices.Compact([]string{tier, strings.ToLower(tier)}) {
		file := f
		file.Path = folder + "/" + f.Path
		files = append(files, file)
	}
	return files
}

const (
	guidDigits = 32
	// maxNameSize is the longest name that file systems allow.
	maxNameSize = 255
)

var hexID = regexp.MustCompile(`^[0-9A-Fa-f]{8,128}$`)

// IsID reports whether text has the shape of an ID, and so is safe as a file's name.
func IsID(text string) bool { return hexID.MatchString(text) }

// isStoreName reports whether a store can have a folder of this name. It cannot if the name would
// change the shape of a path, or stands for no file, as "[vdso]" does.
func isStoreName(name string) bool {
	onlyDots := strings.Trim(name, ". ") == ""
	hasSeparator := strings.ContainsAny(name, `/\`)
	isText := utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
	isPseudoFile := strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]")
	return isText && len(name) <= maxNameSize && !onlyDots && !hasSeparator && !isPseudoFile
}

// StoreFiles lists the places in order of preference, binaries last. Names and IDs that
// could change the shape of a path have none.
func (m Module) StoreFiles() []StoreFile {
	var symbols, binaries []StoreFile
	debugName := cmp.Or(m.DebugName, m.Name)
	// A Mach-O file's code ID is its UUID, which starts its Breakpad ID unswapped.
	machO := len(m.CodeID) == guidDigits && strings.HasPrefix(m.ID, strings.ToUpper(m.CodeID))
	if IsID(m.CodeID) && !m.Windows() && !machO {
		name := m.Name
		if !isStoreName(name) {
			name = m.CodeID
		}
		dir := "buildid/" + m.CodeID + "/"
		symbols = append(symbols, StoreFile{Debuginfod, dir + "debuginfo", name + ".debug", false})
		binaries = append(binaries, StoreFile{Debuginfod, dir + "executable", name, true})
	}
	if IsID(m.ID) && len(m.ID) > guidDigits && isStoreName(debugName) {
		age := strings.ToLower(m.ID[guidDigits:])
		dir := debugName + "/" + m.ID[:guidDigits] + age + "/"
		symbols = append(symbols, StoreFile{BreakpadStore, dir + symName(debugName), symName(debugName), false})
		if m.Windows() {
			symbols = append(symbols, symstoreFiles(debugName, m.ID, false)...)
		} else if !machO {
			symbols = append(symbols, StoreFile{BreakpadStore, dir + debugName + ".dbg.gz", debugName + ".dbg", false})
		}
	}
	if m.Windows() && IsID(m.CodeID) && isStoreName(m.Name) {
		timestamp := strings.ToUpper(m.CodeID[:8])
		binaries = append(binaries, symstoreFiles(m.Name, timestamp+m.CodeID[8:], true)...)
	}
	return append(symbols, binaries...)
}

// symstoreFiles returns the three forms of an entry: the file, the compressed file and a pointer.
func symstoreFiles(name, id string, binary bool) []StoreFile {
	var files []StoreFile
	for _, entry := range []string{name, compressedName(name), pointerName} {
		files = append(files, StoreFile{Symstore, name + "/" + id + "/" + entry, name, binary})
	}
	return files
}

// compressedName is what a Symstore calls a file that it keeps as a cabinet or as a zip.
func compressedName(name string) string {
	if name == "" {
		return ""
	}
	_, lastSize := utf8.DecodeLastRuneInString(name)
	return name[:len(name)-lastSize] + "_"
}

// idInStorePath returns the ID of ".../NAME/ID/NAME.EXTENSION" or ".../NAME/ID/file.ptr" in lower
// case, or "". Only for a pointer may it be the shorter ID of a Windows binary.
func idInStorePath(file string) string {
	dir, base := filepath.Split(file)
	id := filepath.Base(dir)
	if isPointer(base) && IsID(id) {
		return strings.ToLower(id)
	}
	if len(id) <= guidDigits || !IsID(id) {
		return ""
	}
	name := filepath.Base(filepath.Join(dir, ".."))
	if strings.HasPrefix(base, strings.TrimSuffix(name, path.Ext(name))) {
		return strings.ToLower(id)
	}
	return ""
}

// inStore lists the places in a folder that is laid out by name and ID.
func (m Module) inStore(root string) []string {
	var paths []string
	for _, file := range m.StoreFiles() {
		if file.Layout == Debuginfod {
			continue
		}
		path := filepath.Join(root, file.Path)
		paths = append(paths, path, path+".gz")
		for _, tiered := range file.InTwoTiers() {
			paths = append(paths, filepath.Join(root, tiered.Path))
		}
	}
	return paths
}
