package symbolicate

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"tokay/symbolicate/internal/evidence"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

var errNoCode = errors.New("the library's binary was not found, and symbol files hold no code")

// Code is a run of machine code.
type Code struct {
	Arch    string // "x86", "x86_64", "arm", "thumb", "arm64", or another that Tokay cannot decode
	Address uint64 // of the first byte, relative to the library's base
	Bytes   []byte
}

// Code reads up to size bytes of the binary in use, from a function's start.
func (r *Result) Code(address, size uint64) (*Code, error) {
	if len(r.images) == 0 || !r.images[0].info.HasCode {
		return nil, errNoCode
	}
	binary := r.images[0]
	files := newOpenFiles(context.Background())
	defer files.close()
	code := &Code{Address: address}
	err := files.inspect(binary, func(image object.Image) { code.Bytes = bytes.Clone(image.Code(address, size)) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", binary.path, locate.Cause(err))
	}
	if len(code.Bytes) == 0 {
		return nil, fmt.Errorf("%s has no code at %#x", binary.path, address)
	}
	code.Arch = evidence.InstructionSet(binary.info.Arch, code.Bytes, address)
	return code, nil
}
