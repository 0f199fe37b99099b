// Package ascii lets JSON writers copy a name whole, since C++ names run to kilobytes.
package ascii

import (
	"bytes"
	"encoding/binary"
	"slices"
)

const (
	each      = 0x0101010101010101 // times a byte, it gives a word of that byte
	blockSize = 32
	longText  = 2 * blockSize
)

// NeedsNoEscape reports whether text is printable ASCII without quotes or backslashes.
func NeedsNoEscape(text []byte) bool {
	if len(text) >= longText {
		whole := len(text) &^ (blockSize - 1)
		if !blocksNeedNoEscape(text[:whole]) {
			return false
		}
		text = text[whole:]
	}
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		// A byte's top bit ends up set if it is beyond "~", a control, a quote or a backslash.
		if (word|(word+each)|(word-' '*each)|((word^'"'*each)-each)|((word^'\\'*each)-each))&(0x80*each) != 0 {
			return false
		}
	}
	return !slices.ContainsFunc(text, func(b byte) bool { return b < ' ' || b > '~' || b == '"' || b == '\\' })
}

// blocksNeedNoEscape is quicker on long text, as the search for a single byte uses vector instructions.
func blocksNeedNoEscape(text []byte) bool {
	if bytes.IndexByte(text, '"') >= 0 || bytes.IndexByte(text, '\\') >= 0 {
		return false
	}
	var found uint64
	for ; len(text) >= blockSize; text = text[blockSize:] {
		found |= unprintable(text[:8]) | unprintable(text[8:16]) | unprintable(text[16:24]) | unprintable(text[24:32])
	}
	return found&(0x80*each) == 0
}

// unprintable sets the top bit of some byte if any of eight is a control or beyond "~".
func unprintable(text []byte) uint64 {
	word := binary.LittleEndian.Uint64(text)
	return (word + each) | (word - ' '*each)
}
