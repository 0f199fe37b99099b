package symbolicate

import (
	"context"

	"tokay/symbolicate/internal/locate"
)

// Probe tells whether a path is worth searching. It returns the format, spelled as in a Candidate, of the
// first binary or symbol file in a file, an archive or a folder. If there is none, the error says why,
// in words that do not repeat the path.
func Probe(ctx context.Context, path string) (format string, err error) {
	found, err := locate.Probe(ctx, path)
	return string(found), err
}
