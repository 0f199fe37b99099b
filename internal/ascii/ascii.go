// Package ascii lets JSON writers copy a name whole, since C++ names run to kilobytes.
package ascii

import (
	"encoding/binary"
	"slices"
)

// NeedsNoEscape reports whether text is printable ASCII without quotes or backslashes.
func NeedsNoEscape(text []byte) bool {
	const each = 0x0101010101010101
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		// A byte's top bit ends up set if it is beyond "~", a control, a quote or a backslash.
		if (word|(word+each)|(word-' '*each)|((word^'"'*each)-each)|((word^'\\'*each)-each))&(0x80*each) != 0 {
			return false
		}
	}
	return !slices.ContainsFunc(text, func(b byte) bool { return b < ' ' || b > '~' || b == '"' || b == '\\' })
}
