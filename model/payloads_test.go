package model

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func somePayloads(random *rand.Rand) (payloads Payloads, want []string) {
	for row := range 5000 {
		repeats := random.IntN(40)
		if row%1000 == 7 {
			repeats = payloadBlockSize
		}
		want = append(want, strings.Repeat(strconv.Itoa(row), repeats))
		payloads.Append([]byte(want[row]))
	}
	return payloads, want
}

func TestCursorReturnsWhatWasAppendedInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	payloads, want := somePayloads(random)
	payloads.Finish()
	shuffled := random.Perm(len(want))
	for _, order := range [][]int{slices.Sorted(slices.Values(shuffled)), shuffled} {
		cursor := payloads.Cursor()
		for _, row := range order {
			if string(cursor.At(row)) != want[row] {
				t.Fatalf("row %d differs", row)
			}
		}
	}
}

func TestPayloadsReturnWhatWasAppended(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	payloads, want := somePayloads(random)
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
