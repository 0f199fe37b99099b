package gecko

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"tokay/internal/model/jsonword"
)

// objectEnd finds where a JSON object ends, in text that comes in pieces. It looks only at braces and
// quotes and checks no syntax, which makes it several times as fast as the scanner.
type objectEnd struct {
	depth    int
	inString bool
	escaped  bool // the last piece ended in a backslash
}

// find returns how much of the next piece belongs to the object, and whether the object ends there.
func (o *objectEnd) find(piece []byte) (size int, ended bool) {
	for size < len(piece) && !ended {
		rest := piece[size:]
		switch {
		case o.escaped:
			o.escaped = false
			size++
		case rest[0] == '\\':
			o.escaped = true
			size++
		default:
			plain, _, _ := bytes.Cut(rest, []byte{'\\'})
			var passed int
			passed, ended = o.findInPlain(plain)
			size += passed
		}
	}
	return size, ended
}

// findInPlain is find for text without backslashes. It takes eight bytes at a time.
func (o *objectEnd) findInPlain(text []byte) (size int, ended bool) {
	// An odd number of bits in quotes means that a string is open.
	var quotes uint64
	if o.inString {
		quotes = 1
	}
	for ; size+8 <= len(text); size += 8 {
		word := binary.LittleEndian.Uint64(text[size : size+8])
		newQuotes := zeroBytes(word ^ '"'*jsonword.Ones)
		// This marks the braces, and the few rare codes after them.
		candidates := (word&^jsonword.Tops + (0x80-'{')*jsonword.Ones) & jsonword.Tops
		for ; candidates != 0; candidates &= candidates - 1 {
			bit := bits.TrailingZeros64(candidates)
			quotesBefore := quotes ^ newQuotes&(1<<(bit&63)-1)
			isOutsideString := bits.OnesCount64(quotesBefore)%2 == 0
			if isOutsideString && o.closes(text[size+bit/8]) {
				return size + bit/8 + 1, true
			}
		}
		quotes ^= newQuotes
	}
	o.inString = bits.OnesCount64(quotes)%2 == 1
	for ; size < len(text); size++ {
		if text[size] == '"' {
			o.inString = !o.inString
		}
		if !o.inString && o.closes(text[size]) {
			return size + 1, true
		}
	}
	return size, false
}

// closes counts a byte that lies outside strings, and reports whether it is the object's last.
func (o *objectEnd) closes(c byte) bool {
	o.depth += int(depthChange[c])
	return o.depth == 0
}

var depthChange = [256]int8{'{': 1, '}': -1}

// zeroBytes sets the top bit of each byte that is 0, and clears all other bits.
func zeroBytes(word uint64) uint64 {
	return ^(word&^jsonword.Tops + 0x7f*jsonword.Ones | word) & jsonword.Tops
}
