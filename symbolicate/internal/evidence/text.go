package evidence

import "tokay/symbolicate/internal/object"

// Text is the code of one binary. Reading it can fault: see object.Guard.
type Text struct {
	parts  []part
	decode decoder
}

// maxParts is far above any real binary's count, and bounds the cost of each address.
const maxParts = 256

type part struct {
	address uint64
	code    []byte
}

// TextOf returns nil if the image has no code, or none that can be decoded.
func TextOf(image object.Image, arch string) *Text {
	text := &Text{decode: decoders[family(arch)]}
	segments := image.Segments()
	for _, segment := range segments[:min(len(segments), maxParts)] {
		if code := image.Code(segment.Address, segment.Size); len(code) > 0 {
			text.parts = append(text.parts, part{segment.Address, code})
		}
	}
	if text.decode == nil || len(text.parts) == 0 {
		return nil
	}
	return text
}

// FollowsCall reports whether a call instruction ends at an address.
func (t *Text) FollowsCall(address uint64) bool {
	for _, p := range t.parts {
		if end := address - p.address; end-1 < uint64(len(p.code)) {
			return t.decode(p.code[end-min(end, lookBehind):end], address)
		}
	}
	return false
}

// Count returns how many of the addresses follow a call.
func (t *Text) Count(returns []uint64) int {
	n := 0
	for _, address := range returns {
		if t.FollowsCall(address) {
			n++
		}
	}
	return n
}

// Tolerated returns how many of a library's distinct return addresses may follow no call in
// the right binary: signal trampolines, and what an unwinder guessed. docs/symbols.md has
// the measurements behind it.
func Tolerated(returns int) int {
	if returns < 3 {
		return 0
	}
	return max(1, returns/5)
}

// Margin is by how many return addresses one build must beat another to be chosen over it.
// A single one could be a stray.
const Margin = 2
