// Package jsonword looks at JSON text eight bytes at a time, for the readers of gigabyte files.
// A word is eight bytes of text, read as a little-endian number.
package jsonword

import (
	"encoding/binary"
	"math/bits"
)

// Ones and Tops are the lowest and the highest bit of each byte in a word.
const (
	Ones = 0x0101010101010101
	Tops = 0x8080808080808080
)

// At returns the word with which text begins.
func At(text []byte) uint64 { return binary.LittleEndian.Uint64(text) }

// EndOfPlainText returns where the first quote, backslash or control code from start on lies, or the text's length.
func EndOfPlainText(text []byte, start int) int {
	at := start
	for ; at+8 <= len(text); at += 8 {
		word := At(text[at : at+8])
		// Subtracting sets the top bit of each ASCII byte that is smaller than what is taken.
		found := (((word ^ '"'*Ones) - Ones) | ((word ^ '\\'*Ones) - Ones) | (word - ' '*Ones)) &^ word & Tops
		if found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] != '"' && text[at] != '\\' && text[at] >= ' ' {
		at++
	}
	return at
}

// CountDigits returns how many digits a word begins with.
func CountDigits(word uint64) int {
	word ^= '0' * Ones
	// Adding sets the top bit of each byte that is more than 9.
	return bits.TrailingZeros64((word+(0x80-10)*Ones|word)&Tops) / 8
}

// ValueOfDigits converts the first one to eight digits of a word, by joining neighbours three times over.
func ValueOfDigits(word uint64, count int) int64 {
	word = word & (0x0f * Ones) << ((64 - 8*count) & 63)
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(word * (10000<<32 + 1) >> 32)
}
