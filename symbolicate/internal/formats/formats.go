// Package formats hands a file to the reader of its format.
//
// It is given the file's contents, and opens no file itself.
package formats

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"syscall"

	"tokay/symbolicate/internal/breakpad"
	"tokay/symbolicate/internal/elf"
	"tokay/symbolicate/internal/jit"
	"tokay/symbolicate/internal/kallsyms"
	"tokay/symbolicate/internal/macho"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/pdb"
	"tokay/symbolicate/internal/pe"
)

var errUnknown = errors.New("it is not an ELF, Mach-O, PE, PDB or Breakpad file, nor a jitdump file or a perf map")

type reader struct {
	magics   []string
	identify func(io.ReaderAt, int64) ([]object.Info, error)
	open     func(object.Source) (object.File, error)
}

var readers = map[object.Format]reader{
	object.ELF: {[]string{"\x7fELF"}, elf.Identify, elf.Open},
	object.MachO: {[]string{
		"\xce\xfa\xed\xfe", "\xcf\xfa\xed\xfe", "\xfe\xed\xfa\xce", "\xfe\xed\xfa\xcf", // thin
		"\xca\xfe\xba\xbe", "\xca\xfe\xba\xbf", // fat
	}, macho.Identify, macho.Open},
	object.PE:        {[]string{"MZ"}, pe.Identify, pe.Open},
	object.PDB:       {[]string{"Microsoft C/C++ "}, pdb.Identify, pdb.Open},
	object.Breakpad:  {nil, breakpad.Identify, breakpad.Open}, // It has no fixed first bytes.
	object.JITDump:   {jit.DumpMagics, jit.IdentifyDump, jit.OpenDump},
	object.PerfMap:   {nil, jit.IdentifyMap, jit.OpenMap}, // Nor has this.
	object.Kallsyms:  {nil, kallsyms.Identify, kallsyms.Open},
	object.DyldCache: {[]string{macho.CacheMagic}, refusePackedCache, macho.OpenCached},
}

// Sniff tells a file's format from its first bytes. It returns "" if they fit none.
func Sniff(head []byte) object.Format {
	for format, reader := range readers {
		if slices.ContainsFunc(reader.magics, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }) {
			return format
		}
	}
	if breakpad.Sniff(head) {
		return object.Breakpad
	}
	if kallsyms.Sniff(head) {
		return object.Kallsyms
	}
	if jit.SniffMap(head) {
		return object.PerfMap
	}
	return ""
}

// Identify describes each slice of a file in the given format.
func Identify(format object.Format, r io.ReaderAt, size int64) (infos []object.Info, err error) {
	reader, known := readers[format]
	if !known {
		return nil, object.Damage{Cause: errUnknown}
	}
	err = object.Guard(func() error {
		infos, err = reader.identify(r, size)
		return asDamage(err)
	})
	for i := range infos {
		infos[i].Arch = Arch(infos[i].Arch)
		infos[i].CodeID = strings.ToLower(infos[i].CodeID)
	}
	return infos, err
}

// Glance is a quicker Identify for indexing, from a file's first bytes alone. It may fill in
// only Name and the IDs. If they are not enough, only Identify can tell.
func Glance(head []byte) (infos []object.Info, enough bool) {
	switch format := Sniff(head); format {
	case "":
		return nil, true
	case object.ELF:
		if id, codeID, ok := elf.Glance(head); ok {
			return []object.Info{{ID: id, CodeID: codeID}}, true
		}
	case object.Breakpad:
		if bytes.HasPrefix(head, []byte("MODULE")) {
			head = head[:min(len(head), breakpadIDSize)]
		}
		infos, err := Identify(format, bytes.NewReader(head), int64(len(head)))
		return infos, err == nil
	}
	return nil, false
}

// breakpadIDSize holds a Breakpad file's MODULE and INFO CODE_ID records.
const breakpadIDSize = 500

// Open reads the slice that Identify described, unless the file has changed since.
func Open(info object.Info, source object.Source) (file object.File, err error) {
	source.Slice = info.Slice
	err = object.Guard(func() error {
		format := info.Format
		if source.Member != "" {
			format = sniffWhole(source.Data)
		}
		if readers[format].open == nil {
			return object.ErrChanged
		}
		if source.Origin != "" && format != object.ELF && format != object.Kallsyms {
			return object.UnknownOrigin(source.Origin)
		}
		file, err = readers[format].open(source)
		// A list of kernel symbols gets its ID from its place.
		if err == nil && file.Info().ID != info.ID && format != object.Kallsyms {
			return object.ErrChanged
		}
		return asDamage(err)
	})
	return file, err
}

// asDamage blames a reader's error on the file's content, unless the system failed to supply it.
func asDamage(err error) error {
	_, isSystemError := errors.AsType[syscall.Errno](err)
	if err == nil || isSystemError {
		return err
	}
	return object.Damage{Cause: err}
}

// archAliases are the spellings of Android, Apple, Microsoft and GNU that differ from ours.
var archAliases = map[string]string{
	"i386": "x86", "i686": "x86",
	"amd64": "x86_64", "x64": "x86_64", "x86-64": "x86_64",
	"aarch64": "arm64", "arm64-v8a": "arm64",
	"armeabi": "arm", "armeabi-v7a": "arm",
}

// Arch gives an architecture's name the spelling that Identify uses.
func Arch(name string) string {
	name = strings.ToLower(name)
	if ours, ok := archAliases[name]; ok {
		return ours
	}
	return name
}
