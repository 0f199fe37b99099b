// Package sources says where the source of native code can be had when it is not at its recorded path,
// and whether a file is the one that was compiled.
//
// It reads local files, writes nothing, and opens no connection. Every path and URL that it is given
// comes from a profile or a symbol file, and is not trusted.
package sources

import (
	"context"
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is far above the largest generated sources, such as SQLite's 9 MB.
const MaxSize = 64 << 20

// ErrTooLarge is the error for a source above MaxSize.
var ErrTooLarge = fmt.Errorf("too large to show (over %d MB)", MaxSize>>20)

// Record is what a symbol file knows of one source file. Any part may be empty.
type Record struct {
	Checksum Checksum
	// Embedded is the whole text, where the compiler stored it.
	Embedded string
	// URL is where a PDB's source index says that the file is.
	URL string
	// NeedsCommand is set if the source index has no URL for the file, only a command that would extract it.
	NeedsCommand bool
	// BuildID is set for an ELF library, whose sources a debuginfod server may have.
	BuildID string
}

// Download is one source file on one server.
type Download interface {
	// URL has no password in it.
	URL() string
	// Host includes the port, if the URL has one.
	Host() string
	// IsUsersOwn reports whether the user named the server. Any other was chosen by whoever made the profile
	// or the symbol file, and IsWellKnown reports whether it is a well-known host of source code.
	IsUsersOwn() bool
	IsWellKnown() bool
	// Cached returns an earlier download, or nil. It opens no connection.
	Cached() []byte
	// Fetch asks the server. Unless that is the user's own, it may redirect only to a well-known host or
	// an allowed one, and the error is otherwise a *RedirectError.
	Fetch(ctx context.Context, allowedHosts []string) ([]byte, error)
}

// RedirectError means that a server points to a host that the user has not agreed to contact.
type RedirectError struct{ Host string }

func (e *RedirectError) Error() string {
	return "the server redirects to " + e.Host + ", which you have not allowed"
}

// ReadFile returns a local file's content, or nil if there is no file with any.
func ReadFile(path string) ([]byte, error) {
	// Reading a pipe or a device might never end, and the kernel's files claim to be empty.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, nil
	}
	if info.Size() > MaxSize {
		return nil, ErrTooLarge
	}
	return os.ReadFile(path)
}

// Text decodes a source as UTF-8, unless its byte order mark says otherwise.
func Text(content []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	return string(decoded), err
}
