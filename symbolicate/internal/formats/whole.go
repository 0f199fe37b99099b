package formats

import (
	"io"

	"tokay/symbolicate/internal/breakpad"
	"tokay/symbolicate/internal/elf"
	"tokay/symbolicate/internal/macho"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/pdb"
	"tokay/symbolicate/internal/pe"
)

// IsWhole reports whether a file shows no sign of having been cut off. It reads only the headers
// and the last bytes.
func IsWhole(format object.Format, r io.ReaderAt, size int64) bool {
	switch format {
	case object.ELF:
		return elf.IsWhole(r, size)
	case object.MachO:
		return macho.IsWhole(r, size)
	case object.PE:
		return pe.IsWhole(r, size)
	case object.PDB:
		// A PDB states its size in its first block, and Identify refuses a shorter one.
		_, err := pdb.Identify(r, size)
		return err == nil
	case object.Breakpad:
		return breakpad.IsWhole(r, size)
	}
	return false
}
