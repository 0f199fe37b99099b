// Package load holds the table of input formats. Opening a file, dropping one on the window and
// searching a folder for a batch all go through it.
//
// It reads the streams that it is given, and opens no file itself.
package load

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"tokay/internal/model/unpack"
	"tokay/model"
)

// Format is one row of the table. Its functions see a file's content, after gzip and zip.
type Format struct {
	// Name is the format's name in tests and documents.
	Name string
	// Extensions are in lower case, with their dot. They never decide how a file is read, but a
	// file that has one counts as a profile even if it is too damaged to be recognised.
	Extensions []string
	// Sniff reports whether content that begins with head may be in this format.
	Sniff func(head []byte) bool
	// SniffStrictly takes the place of Sniff among the members of a zip, where most files are
	// no profiles. It is nil if Sniff is strict enough.
	SniffStrictly func(head []byte) bool
	// Read returns errors that do not name the file.
	Read func(context.Context, *unpack.Content, Options) (*model.Profile, error)
}

// Options change how a profile is read. A format ignores those that do not apply to it.
type Options struct {
	// Salvage opens what is complete of a file that was cut off, with a warning.
	Salvage bool
	// Sidecar opens the file of names that samply keeps beside a profile. It may be nil.
	Sidecar func() (io.ReadCloser, error)
}

// Read reads a profile of any format, which may be gzipped or the only one in a zip. See package
// unpack for its errors. It returns as soon as ctx is cancelled, even while a read of r is blocked.
func Read(ctx context.Context, r io.Reader, options Options) (*model.Profile, error) {
	read := func(content *unpack.Content) (*model.Profile, error) {
		return formatOf(content.Head()).Read(ctx, content, options)
	}
	return unpack.Read(ctx, r, unpack.Options{Wanted: sniffStrictly}, read)
}

// formatOf returns the first format that recognises the head. Anything else goes to the last one,
// whose error says what the file is.
func formatOf(head []byte) Format {
	for _, format := range formats {
		if format.Sniff(head) {
			return format
		}
	}
	return formats[len(formats)-1]
}

// Sniff reports whether a file looks like a profile, plain or gzipped, rather than a binary or a
// symbol file. It reads only the file's first bytes. A zip can hold either, so it does not count.
func Sniff(r io.Reader) bool {
	head := unpack.Head(r)
	return formatOf(head).Sniff(head)
}

// HoldsProfile reports whether a zip's member looks like a profile. Unlike Sniff, it passes over
// other JSON, of which archives are full.
func HoldsProfile(member *zip.File) bool { return sniffStrictly(unpack.MemberHead(member)) }

func sniffStrictly(head []byte) bool {
	format := formatOf(head)
	if format.SniffStrictly != nil {
		return format.SniffStrictly(head)
	}
	return format.Sniff(head)
}

// IsExtension reports whether some format has an extension, such as ".json", in any case.
func IsExtension(extension string) bool {
	lower := strings.ToLower(extension)
	return slices.ContainsFunc(formats, func(format Format) bool { return slices.Contains(format.Extensions, lower) })
}

// NamedLikeProfile reports whether a file's name ends in a format's extension, or in that and ".gz".
func NamedLikeProfile(name string) bool {
	return IsExtension(path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")))
}
