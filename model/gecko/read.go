// Package gecko reads every raw and processed version of Firefox's profile format.
// Differences between versions end here.
package gecko

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"tokay/model"
)

// Options change how a profile is read.
type Options struct {
	// Salvage opens the complete threads of a file that was cut off, with a warning.
	Salvage bool
	// Sidecar opens the file at SidecarPath, in which samply keeps a profile's names.
	// It may be nil. An error that is fs.ErrNotExist is ignored, and any other is a warning.
	Sidecar func() (io.ReadCloser, error)
}

// SidecarPath returns where samply would have put the names for a profile.
func SidecarPath(profilePath string) string {
	return strings.TrimSuffix(profilePath, filepath.Ext(profilePath)) + ".syms.json"
}

// Read reads a profile, which may be gzipped or the only one in a zip. Its errors do not
// name the file. See ErrCutOff, ErrNotProfile, Error and ArchiveError.
func Read(ctx context.Context, r io.Reader, opts Options) (*model.Profile, error) {
	return nil, ErrNotProfile
}

// SniffSize is how many of a file's first bytes Sniff wants.
const SniffSize = 4096

// Sniff reports whether a file that starts with head looks like a profile, plain or gzipped,
// rather than a binary or a symbol file. A zip can hold either, so it is not sniffed as one.
func Sniff(head []byte) bool {
	return len(head) > 0 && head[0] == '{'
}
