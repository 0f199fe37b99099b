package elf

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"iter"
	"path/filepath"
	"strings"

	"tokay/model"
	"tokay/symbolicate/internal/dwarf"
)

// lookupDWARF returns what the debug information says of each address, or nil if there is none.
func (f *file) lookupDWARF(ctx context.Context, addresses []uint64) ([]model.Location, []string, error) {
	if !f.hasDWARF() || len(f.code) == 0 {
		return nil, nil, nil
	}
	debug := f.dwarf("")
	debug.CodeStart = f.codeStart
	debug.Packages = f.splitFiles(f.packageNames()...)
	debug.Split = func(path string) iter.Seq[*dwarf.File] { return f.splitFiles(path) }
	var missing []string
	debug.Supplement = func() *dwarf.File {
		found := f.supplement()
		if found != nil {
			return found
		}
		path, _ := f.supplementLink()
		missing = []string{fmt.Sprintf("Some names are missing because the shared debug file %s was not found.", path)}
		return nil
	}

	locations, problems, err := debug.LookupRelative(ctx, f.base, addresses)
	return locations, append(problems, missing...), err
}

// dwarf offers the debug sections whose names end in a suffix.
func (h *headers) dwarf(suffix string) *dwarf.File {
	return &dwarf.File{BigEndian: h.bigEndian(), Section: func(name string) dwarf.Section {
		if name == "cu_index" { // the one section of a package without the suffix
			return h.debugSection(name)
		}
		return h.debugSection(name + suffix)
	}}
}

func (h *headers) debugSection(name string) dwarf.Section {
	s := h.named(".debug_" + name)
	if !s.stored() {
		return dwarf.ZDebug(h.contents(h.named(".zdebug_" + name)))
	}
	data, headerSize := h.contents(s), 3*h.wordSize
	if s.flags&elf.SHF_COMPRESSED == 0 || uint64(len(data)) < headerSize {
		return dwarf.Section{Data: data}
	}
	return dwarf.Section{Data: data[headerSize:], Compression: dwarf.Compression(h.order.Uint32(data)), Size: h.word(data, 1)}
}

// find yields the ELF files that may be the one that this file refers to.
func (f *file) find(path, buildID string) iter.Seq[*headers] {
	return func(yield func(*headers) bool) {
		if f.source.Finder == nil || path == "" {
			return
		}
		for source := range f.source.Finder.Find(path, buildID) {
			if h, err := parse(source.Data); err == nil && !yield(h) {
				return
			}
		}
	}
}

func (f *file) splitFiles(paths ...string) iter.Seq[*dwarf.File] {
	return func(yield func(*dwarf.File) bool) {
		for _, path := range paths {
			for h := range f.find(path, "") {
				if !yield(h.dwarf(".dwo")) {
					return
				}
			}
		}
	}
}

// packageNames are the names that this file's .dwp may have. It is named after the binary,
// and this may be the binary's debug file.
func (f *file) packageNames() []string {
	name := filepath.Base(f.source.Path)
	if extension := filepath.Ext(name); extension == ".debug" || extension == ".dbg" {
		return []string{strings.TrimSuffix(name, extension) + ".dwp", name + ".dwp"}
	}
	return []string{name + ".dwp"}
}

// supplementLink returns the path and ID of the file that dwz moved shared entries to. In
// DWARF 5's form of the link, that file holds the same ID and no path.
func (h *headers) supplementLink() (path string, id []byte) {
	const headerSize = 3
	link := h.contents(h.named(".debug_sup"))
	if len(link) <= headerSize {
		return h.link(".gnu_debugaltlink")
	}
	path, rest := cutText(link[headerSize:])
	size, width := binary.Uvarint(rest)
	return path, slice(rest, uint64(width), size)
}

// isSupplement reports whether this is the shared file with an ID.
func (h *headers) isSupplement(id []byte) bool {
	own := h.buildID()
	if path, checksum := h.supplementLink(); path == "" && checksum != nil {
		own = checksum
	}
	return len(id) > 0 && bytes.Equal(id, own)
}
