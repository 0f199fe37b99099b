package jsonword

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// randomText mostly holds the bytes of likely, with any other byte now and then.
func randomText(random *rand.Rand, length int, likely string) []byte {
	text := make([]byte, length)
	for i := range text {
		text[i] = likely[random.IntN(len(likely))]
		if random.IntN(6) == 0 {
			text[i] = byte(random.IntN(256))
		}
	}
	return text
}

func endOfRun(text []byte, ends func(byte) bool) int {
	end := slices.IndexFunc(text, ends)
	if end < 0 {
		return len(text)
	}
	return end
}

func TestEndOfPlainTextAgreesWithALoop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		text := randomText(random, random.IntN(30), "a !#[]\xa2\xdc")
		want := endOfRun(text, func(c byte) bool { return c == '"' || c == '\\' || c < ' ' })
		got := EndOfPlainText(text, 0)
		if got != want {
			t.Fatalf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestDigitsAgreeWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 20_000 {
		text := randomText(random, 8, "0123456789")
		count := endOfRun(text, func(c byte) bool { return c < '0' || c > '9' })
		gotCount := CountDigits(At(text))
		if gotCount != count {
			t.Fatalf("%q: got %d digits, want %d", text, gotCount, count)
		}
		want, err := strconv.ParseInt(string(text[:count]), 10, 64)
		got := ValueOfDigits(At(text), count)
		if err == nil && got != want {
			t.Fatalf("%q: got %d, want %d", text, got, want)
		}
	}
}
