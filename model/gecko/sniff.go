package gecko

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"regexp"

	"github.com/klauspost/compress/zip"

	"tokay/internal/model/cleopatra"
	"tokay/internal/model/unpack"
)

// SniffSize is how many of a file's first bytes Sniff wants.
const SniffSize = unpack.HeadSize

// Sniff reports whether a file that starts with head looks like a profile, plain or gzipped,
// rather than a binary or a symbol file. A zip can hold either, so it is not sniffed as one.
func Sniff(head []byte) bool {
	return startsProfile(unpack.Head(bytes.NewReader(head)))
}

// SniffStrictly is like Sniff, but passes over JSON that has none of a profile's keys near its start.
func SniffStrictly(head []byte) bool {
	text := unpack.Head(bytes.NewReader(head))
	return startsProfile(text) && (!startsObject(text) || profileKey.Match(text))
}

// HoldsProfile reports whether a zip's member looks like a profile. Unlike Sniff, it passes
// over other JSON, of which archives are full.
func HoldsProfile(member *zip.File) bool { return SniffStrictly(unpack.MemberHead(member)) }

// profileKey matches a key that some kind of profile has near its start.
var profileKey = regexp.MustCompile(`"(?:meta|libs|threads|processes|counters|shared|profile|profileJSON|` +
	`profileString|symbolicationTable|allocations|duration|preprocessedProfileVersion)"\s*:\s*[\[{"\d]`)

func trimSpace(head []byte) []byte { return bytes.TrimLeft(head, " \t\r\n") }

func startsObject(head []byte) bool { return bytes.HasPrefix(trimSpace(head), []byte("{")) }

func startsProfile(head []byte) bool {
	return startsObject(head) || bytes.HasPrefix(head, []byte(jslbMagic)) || cleopatra.Sniff(head)
}

// foreignMagic lists how other files that are mistaken for profiles begin.
var foreignMagic = []struct{ prefix, name string }{
	{"PERFILE2", "a perf.data file"},
	{"2ELIFREP", "a perf.data file"},
	{"SIMPLEPERF", "a simpleperf report"},
	{"\x0a\x04\x08", "a pprof profile"},
	{"\x0a\x02\x08", "a pprof profile"},
	{"\x5a\x04\x08", "a pprof profile"},
	{"MODULE ", "a Breakpad symbol file"},
	{"Microsoft C/C++ MSF", "a PDB symbol file"},
	{"\x7fELF", "an ELF binary"},
	{"\xcf\xfa\xed\xfe", "a Mach-O binary"},
	{"\xca\xfe\xba\xbe", "a Mach-O binary"},
	{"MZ", "a Windows binary"},
	{"<", "an HTML or XML document"},
}

// foreignKeys are top-level keys that give away other tools' JSON.
var foreignKeys = map[string]string{
	"traceEvents":  "a Chrome trace",
	"nodes":        "a Chrome or Node.js CPU profile",
	"profiles":     "a speedscope file",
	"string_table": "a symbol file of samply, which is read with the profile beside it",
}

func foreign(name string) error { return fmt.Errorf("%w: it is %s", ErrNotProfile, name) }

// refuseForeign returns an error that says what a file is, unless it may be a profile.
func refuseForeign(head []byte) error {
	for _, magic := range foreignMagic {
		if bytes.HasPrefix(head, []byte(magic.prefix)) {
			return foreign(magic.name)
		}
	}
	switch text := trimSpace(head); {
	case startsProfile(head), len(text) == 0 && len(head) == SniffSize:
		return nil
	case len(text) == 0:
		return foreign("empty")
	case text[0] == '[' && bytes.Contains(text, []byte(`"ph"`)):
		return foreign(foreignKeys["traceEvents"])
	case startsWithPprofTime(head):
		return foreign("a pprof profile")
	}
	return fmt.Errorf("%w: it begins with %.12q", ErrNotProfile, trimSpace(head))
}

// startsWithPprofTime recognises Go's CPU profiles, whose first field is a time in nanoseconds.
func startsWithPprofTime(head []byte) bool {
	const timeTag, timeSize = 0x48, 9
	if len(head) == 0 || head[0] != timeTag {
		return false
	}
	_, size := binary.Uvarint(head[1:])
	return size == timeSize
}
