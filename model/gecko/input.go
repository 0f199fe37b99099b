package gecko

import (
	"bytes"
	"context"
	"io"

	"tokay/internal/model/unpack"
)

var unpacking = unpack.Options{Wanted: SniffStrictly}

// openText takes off every wrapping and returns a profile's text in UTF-8: JSON, or the
// lines of a Cleopatra profile. It refuses what starts as neither.
func openText(ctx context.Context, r io.Reader) (*unpack.Content, error) {
	content, err := unpack.Open(ctx, r, unpacking)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(content.Head(), []byte(jslbMagic)) {
		return content, content.Unwrap(openJSLB)
	}
	return content, refuseForeign(content.Head())
}
