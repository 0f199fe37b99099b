package formats

import (
	"errors"
	"io"
	"strings"

	"tokay/symbolicate/internal/object"
)

// ErrPackedCache refuses a dyld shared cache that is packed or in an archive.
var ErrPackedCache = errors.New("it is a dyld shared cache, which must be unpacked into a folder")

func refusePackedCache(io.ReaderAt, int64) ([]object.Info, error) { return nil, ErrPackedCache }

// HasMembers reports whether a file of some format holds several libraries, of which Source.Member picks one.
func HasMembers(format object.Format) bool {
	return format == object.DyldCache || format == object.Kallsyms
}

// IdentifyMember describes one of the libraries in a file that HasMembers.
func IdentifyMember(source object.Source) (infos []object.Info, err error) {
	err = object.Guard(func() error {
		format := sniffWhole(source.Data)
		if !HasMembers(format) {
			return object.ErrChanged
		}
		file, err := readers[format].open(source)
		if err != nil {
			return asDamage(err)
		}
		info := file.Info()
		info.CodeID = strings.ToLower(info.CodeID)
		infos = []object.Info{info}
		return nil
	})
	return infos, err
}

func sniffWhole(data []byte) object.Format {
	const headSize = 4096
	return Sniff(data[:min(len(data), headSize)])
}
