package ascii

import (
	"bytes"
	"testing"
)

func TestEveryByteAtEveryPosition(t *testing.T) {
	for length := 1; length <= longText+blockSize+9; length++ {
		for at := range length {
			for b := range 256 {
				text := bytes.Repeat([]byte("a"), length)
				text[at] = byte(b)
				if want := ' ' <= b && b <= '~' && b != '"' && b != '\\'; NeedsNoEscape(text) != want {
					t.Fatalf("%q: want %v", text, want)
				}
			}
		}
	}
}
