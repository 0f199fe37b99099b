package macho

import (
	"bytes"
	"iter"
	"path"
	"strconv"
	"strings"

	"tokay/symbolicate/internal/le"
)

const archiveMagic = "!<arch>\n"

// members yields the files of a static library that have a name. There can be several.
func members(archive le.Bytes, wanted string) iter.Seq[le.Bytes] {
	const headerSize = 60
	return func(yield func(le.Bytes) bool) {
		if !bytes.HasPrefix(archive, []byte(archiveMagic)) {
			return
		}
		var longNames le.Bytes
		for rest := archive[len(archiveMagic):]; len(rest) >= headerSize; {
			name, size := strings.TrimSpace(string(rest[:16])), decimal(string(rest[48:58]))
			data := rest.Slice(headerSize, size)
			rest = rest.From(headerSize + size + size&1)
			switch {
			case strings.HasPrefix(name, "#1/"): // BSD: the name comes first in the data
				length := decimal(name[3:])
				name, data = data.Slice(0, length).View(0), data.From(length)
			case name == "//": // GNU: the names have a member of their own
				longNames = data
			case strings.HasPrefix(name, "/"):
				name, _, _ = strings.Cut(longNames.Slice(decimal(name[1:]), 1024).View(0), "\n")
			}
			if path.Base(name) == path.Base(wanted) && !yield(data) {
				return
			}
		}
	}
}

// decimal reads a field of a member's header; a damaged one is 0.
func decimal(field string) uint64 {
	n, _ := strconv.ParseUint(strings.TrimSpace(field), 10, 40)
	return n
}
