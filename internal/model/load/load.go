// Package load holds the table of input formats. Opening a file, dropping one on the window and
// searching a folder for a batch all go through it.
//
// It reads the streams that it is given, and opens no file itself.
package load

import (
	"bytes"
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"tokay/internal/gcpace"
	"tokay/internal/model/unpack"
	"tokay/internal/model/unwind"
	"tokay/model"
)

// Format is one row of the table. Its functions see a file's content, after gzip and zip.
type Format struct {
	// Name is the format's name in tests and documents.
	Name string
	// Extensions are in lower case, with their dot. They never decide how a file is read, but a
	// file that has one counts as a profile even if it is too damaged to be recognised.
	Extensions []string
	// Keys tell a format that is a JSON object. The first of the object's keys that any format lists
	// decides, however late it comes. "a.b" stands for the key a, if its value is an object that starts with b.
	Keys []string
	// Sniff reports whether content that begins with head may be in this format. It is asked if no
	// key decides, and is nil if only Keys tell the format.
	Sniff func(head []byte) bool
	// SniffStrictly takes the place of Sniff in a zip or a folder, where most files are
	// no profiles. It is nil if Sniff is strict enough.
	SniffStrictly func(head []byte) bool
	// Read returns errors that do not name the file.
	Read func(context.Context, *unpack.Content, Options) (*model.Profile, error)
}

// Options change how a profile is read. A format ignores those that do not apply to it.
type Options struct {
	// Size is that of the file, or 0 if it is unknown. It only serves to plan the use of memory.
	Size int64
	// Salvage opens what is complete of a file that was cut off, with a warning.
	Salvage bool
	// Event names the event or sample type whose samples are wanted. If empty, the format chooses.
	Event string
	// Sidecar opens the file of names that samply keeps beside a profile. It may be nil.
	Sidecar func() (io.ReadCloser, error)
	// OnFirstProcess is as in gecko.Options.
	OnFirstProcess func(*model.Profile)
	// Binaries serve to unwind samples that hold stack bytes. If it is nil, they keep only their innermost frame.
	Binaries unwind.Binaries
	// Reopen yields the file once more, which unwinding needs. For a pipe it is nil, and Scratch makes
	// a file for a copy, which the caller closes. Without both, nothing is unwound.
	Reopen  func() (io.ReadCloser, error)
	Scratch func() (*os.File, error)
}

// Read reads a profile of any format, which may be gzipped or the only one in a zip. See package
// unpack for its errors. It returns as soon as ctx is cancelled, even while a read of r is blocked.
func Read(ctx context.Context, r io.Reader, options Options) (*model.Profile, error) {
	paced := gcpace.Start(r, options.Size)
	defer paced.Stop()
	read := func(content *unpack.Content) (*model.Profile, error) {
		return formatOfContent(content).Read(ctx, content, options)
	}
	profile, err := unpack.Read(ctx, paced, unpack.Options{Wanted: sniffStrictly, Size: options.Size}, read)
	if err != nil {
		return nil, err
	}
	// A format that has no events does not look at the option.
	_, err = unpack.ChooseEvent(profile.Meta.Events, options.Event, 0)
	if err != nil {
		return nil, err
	}
	return profile, nil
}

// formatOfContent is formatOf, but looks past the head for the key that tells a JSON object's format.
func formatOfContent(content *unpack.Content) Format {
	var format Format
	var found bool
	if startsObject(content.Head()) {
		content.LookAhead(maxLookAhead, func(text io.Reader) { format, found = formatByKeys(text) })
	}
	if found {
		return format
	}
	return formatOf(content.Head())
}

// formatOf returns the first format that recognises the head. Anything else goes to the last one,
// whose error says what the file is.
func formatOf(head []byte) Format {
	format, found := formatByKeys(bytes.NewReader(head))
	if found {
		return format
	}
	for _, format := range formats {
		if format.Sniff != nil && format.Sniff(head) {
			return format
		}
	}
	return formats[len(formats)-1]
}

// Sniff reports whether a file looks like a profile, plain or gzipped, rather than a binary or a
// symbol file. It reads only the file's first bytes. A zip can hold either, so it does not count.
func Sniff(r io.Reader) bool {
	head := unpack.Head(r)
	return startsObject(head) || sniffStrictly(head)
}

// Recognise returns the name of a file's format, going by its first bytes. Unlike Sniff, it passes over
// other JSON. The name is empty if the file does not look like a profile.
func Recognise(r io.Reader) string {
	head := unpack.Head(r)
	if !sniffStrictly(head) {
		return ""
	}
	return formatOf(head).Name
}

// IsFirefoxs reports whether a name from Recognise is that of one of Firefox's formats.
func IsFirefoxs(name string) bool { return name == geckoName || name == cleopatraName }

// HoldsProfile reports whether a zip's member looks like a profile. Unlike Sniff, it passes over
// other JSON, of which archives are full.
func HoldsProfile(member *zip.File) bool { return sniffStrictly(unpack.MemberHead(member)) }

func sniffStrictly(head []byte) bool {
	format := formatOf(head)
	if format.SniffStrictly != nil {
		return format.SniffStrictly(head)
	}
	return startsObject(head) || format.Sniff(head)
}

// IsExtension reports whether some format has an extension, such as ".json", in any case.
func IsExtension(extension string) bool {
	lower := strings.ToLower(extension)
	return slices.ContainsFunc(formats, func(format Format) bool { return slices.Contains(format.Extensions, lower) })
}

// TrimExtensions takes the extensions of profiles, and of their wrappings, off the end of a name.
func TrimExtensions(name string) string {
	for {
		extension := filepath.Ext(name)
		isOther := slices.Contains([]string{".gz", ".zip", ".sym", ".pb", ".data", ".speedscope"}, strings.ToLower(extension))
		if !isOther && !IsExtension(extension) {
			return name
		}
		name = strings.TrimSuffix(name, extension)
	}
}

// NamedLikeProfile reports whether a file's name ends in a format's extension, or in that and ".gz".
func NamedLikeProfile(name string) bool {
	return IsExtension(path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")))
}

// Precedes reports whether one name from Recognise comes before another in the table. A profiler's own
// format comes before the text that is made from it.
func Precedes(first, second string) bool {
	indexOf := func(name string) int {
		return slices.IndexFunc(formats, func(format Format) bool { return format.Name == name })
	}
	return indexOf(first) < indexOf(second)
}
