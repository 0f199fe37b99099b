package gecko

import "tokay/internal/model/unpack"

var (
	// ErrCutOff is the cause of an error for a file that ends too early.
	// Options.Salvage may still open it.
	ErrCutOff = unpack.ErrCutOff
	// ErrNotProfile is the cause of an error for a file that holds no Gecko profile at all.
	ErrNotProfile = unpack.ErrNotProfile
)

// ArchiveError is the error for a zip that holds several profiles. Its Names are those of the
// members that are profiles, in the zip's order.
type ArchiveError = unpack.ArchiveError
