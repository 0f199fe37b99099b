package gecko

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Values of every size straddle the chunks, so that the scanner both borrows and copies them.
func TestScanningBorrowedChunksAgreesWithScanningAllAtOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]string, 600)
	for i := range values {
		values[i] = `"` + strings.Repeat(string(rune('a'+i%26)), random.IntN(2*chunkSize)>>random.IntN(12)) + `"`
	}
	whole := "[" + strings.Join(values, ",") + "]"
	for _, text := range []string{whole, whole[:len(whole)/2], whole[:3*(chunkSize-chunkLead)]} {
		ahead := newReadAhead(strings.NewReader(text))
		fast, plain := newScanner(ahead), scanBytes([]byte(text))
		if !slices.Equal(fast.tokens(), plain.tokens()) {
			t.Errorf("the values in %d bytes differ", len(text))
		}
		prints(t, "error", fast.err, fmt.Sprint(plain.err))
		ahead.close()
	}
}
