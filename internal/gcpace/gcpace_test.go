package gcpace

import (
	"io"
	"runtime/debug"
	"strings"
	"testing"
)

func TestTheLastReaderRestoresTheSetting(t *testing.T) {
	const usual = 3
	before := debug.SetGCPercent(usual)
	defer debug.SetGCPercent(before)
	first := Start(nil, 0)
	second := Start(nil, 0)
	first.Stop()
	during := debug.SetGCPercent(100)
	second.Stop()
	after := debug.SetGCPercent(usual)
	if during == usual || after != usual {
		t.Errorf("the setting is %d while one reader is left, and %d afterwards", during, after)
	}
}

func TestGrowthIsAFixedSizeAndThenAShare(t *testing.T) {
	for live, want := range map[uint64]int{0: 1000, 40 << 20: 100, 400 << 20: 10, 4 << 30: 6} {
		got := percentFor(live, 0)
		if got != want {
			t.Errorf("%d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}

func TestGrowthMayTakeTheRoomThatTheRestOfTheFileWillNeed(t *testing.T) {
	const gigabyte = 1 << 30
	// Of the heap's 4 GB, the file has added 2.
	for done, want := range map[int64]int{0: 6, 10: 100, 50: 50, 80: 12, 99: 6, 100: 6, 120: 6} {
		r := &Reader{source: strings.NewReader(strings.Repeat(" ", 120)), size: 100, liveBefore: 2 * gigabyte}
		_, err := io.CopyN(io.Discard, r, done)
		got := percentFor(4*gigabyte, r.bytesToCome(4*gigabyte))
		if err != nil || got != want {
			t.Errorf("after %d of 100 bytes the heap may grow by %d%%, want %d%% (%v)", done, got, want, err)
		}
	}
}
