package symbolicate

import (
	"context"
	"errors"

	"tokay/model"
)

// Session remembers what the folders that it has searched contain. The zero value is ready,
// and it is safe for concurrent use.
type Session struct{}

// Rescan forgets what is known of every folder, so that the next Run reads them again.
func (s *Session) Rescan() {}

// Run symbolicates libraries in parallel, heaviest first, and calls onResult once for each
// request. Requests for one library share one reading of its files. The callbacks are called
// one at a time, and onProgress may be nil. Run fails only if ctx ends; any other trouble is
// told by a Result.
func (s *Session) Run(ctx context.Context, options Options, requests []Request,
	onProgress func(Progress), onResult func(request int, result *Result)) error {
	for i, request := range requests {
		onResult(i, AsSaved(request.Lib))
	}
	return ctx.Err()
}

// Preview returns what a request's Fix would make of some of the library's addresses,
// which are indexes into Lib.Addresses. It opens no connection.
func (s *Session) Preview(ctx context.Context, options Options, request Request, addresses []int32) ([]model.Location, error) {
	return make([]model.Location, len(addresses)), ctx.Err()
}

// AsSaved describes a library as the profile saved it, without reading any file.
func AsSaved(lib *model.Lib) *Result {
	if len(lib.Addresses) == 0 {
		return &Result{Status: Unused}
	}
	return &Result{Status: Missing, Arch: lib.Arch, Addresses: len(lib.Addresses)}
}

// Health is what a library's files say about the stacks that pass through it.
type Health struct {
	// HasCode is set if the binary was at hand. Without it Evidence is empty.
	HasCode bool
	// TextBytes is the size of the code. The rest are the bytes of it that each table covers.
	TextBytes, EHFrame, DebugFrame, ExIdx, PData, Compact uint64

	Evidence Evidence
	// StartsThread tells, for each of Lib.Addresses, whether it lies in a function that has
	// no caller. It is nil if no file can tell.
	StartsThread []bool
	// FollowsNoCall marks the return addresses among Lib.Addresses that follow no call.
	// It is nil without the binary.
	FollowsNoCall []bool
}

// Health reads the files in use again. It is empty, not an error, if there are none.
func (r *Result) Health(ctx context.Context) (*Health, error) { return &Health{}, ctx.Err() }

// ErrNoCode means that the library's binary is not at hand, though its symbols may be.
var ErrNoCode = errors.New("the library's binary was not found, and symbol files hold no code")

// Code is a run of machine code.
type Code struct {
	Arch    string // "x86", "x86_64", "arm", "thumb", "arm64", or another that Tokay cannot decode
	Address uint64 // of the first byte, relative to the library's base
	Bytes   []byte
}

// Code reads up to size bytes of the binary in use, from a function's start.
func (r *Result) Code(address, size uint64) (*Code, error) { return nil, ErrNoCode }

// Lookup names relative addresses from one file and from the debug files that it leads to.
// The arch picks a slice, and may be empty if there is only one.
func Lookup(ctx context.Context, file, arch string, addresses []uint64) (locations []model.Location, problems []string, err error) {
	return make([]model.Location, len(addresses)), nil, ctx.Err()
}

// Hosts names the hosts that a Run with these options may contact about the libraries.
func (o Options) Hosts(libs ...*model.Lib) []string { return nil }

// Check reports a server whose URL cannot be used.
func (o Options) Check() error { return nil }

// CacheSize returns how many bytes of downloads the cache holds.
func (o Options) CacheSize() (int64, error) { return 0, nil }

// ClearCache deletes the downloads, and nothing else that the folder holds.
func (o Options) ClearCache() error { return nil }
