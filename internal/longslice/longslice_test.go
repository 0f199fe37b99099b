package longslice

import (
	"slices"
	"testing"
)

func TestMakeGivesZerosOfAnyLength(t *testing.T) {
	for _, length := range []int{0, 1, hugePageSize} {
		items := Make[int32](length, length+3)
		if !slices.Equal(items, make([]int32, length)) || cap(items) != length+3 {
			t.Errorf("asked for %d zeros, got %d items in a capacity of %d", length, len(items), cap(items))
		}
	}
}

func TestAppendKeepsEveryItemAndSeldomCopies(t *testing.T) {
	var got, want []int
	copies := 0
	for item := range 1 << 20 {
		if len(got) == cap(got) {
			copies++
		}
		got = Append(got, item)
		want = append(want, item)
	}
	if !slices.Equal(got, want) || copies > 21 {
		t.Errorf("got %d of %d items, after %d copies", len(got), len(want), copies)
	}
}
