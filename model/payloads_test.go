package model

import (
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func TestPayloadsReturnWhatWasAppended(t *testing.T) {
	var payloads Payloads
	var want []string
	random := rand.New(rand.NewPCG(1, 2))
	for row := range 5000 {
		repeats := random.IntN(40)
		if row%1000 == 7 {
			repeats = payloadBlockSize
		}
		want = append(want, strings.Repeat(strconv.Itoa(row), repeats))
		payloads.Append([]byte(want[row]))
	}
	var readers sync.WaitGroup
	for range 3 {
		order := random.Perm(len(want))
		readers.Go(func() {
			for i, row := range order {
				got := payloads.At(row)
				if i == len(order)/2 {
					runtime.GC() // drops the unpacked blocks
				}
				if string(got) != want[row] {
					t.Errorf("row %d differs", row)
				}
			}
		})
	}
	readers.Wait()
}
