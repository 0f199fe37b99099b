package lzx

import (
	"bytes"
	"encoding/binary"
)

const (
	callOpcode = 0xe8 // x86's call, which four bytes of a relative target follow
	// untranslatedTail is how many bytes at the end of a frame never start a translated call.
	untranslatedTail = 10
	// translatedSize is how much of a stream is translated.
	translatedSize = 1 << 30
)

// restoreCalls makes the targets of the frame's calls relative again. An encoder makes them
// absolute so that the calls to one function look alike.
func (d *Decoder) restoreCalls() {
	if d.translationSize == 0 || d.position >= translatedSize {
		return
	}
	end := len(d.frame) - untranslatedTail
	for at := 0; at < end; at += 5 {
		skipped := bytes.IndexByte(d.frame[at:end], callOpcode)
		if skipped < 0 {
			return
		}
		at += skipped
		operand := d.frame[at+1:]
		position := int32(d.position) + int32(at)
		target := int32(binary.LittleEndian.Uint32(operand))
		switch {
		case target < -position || target >= d.translationSize:
		case target >= 0:
			binary.LittleEndian.PutUint32(operand, uint32(target-position))
		default:
			binary.LittleEndian.PutUint32(operand, uint32(target+d.translationSize))
		}
	}
}
