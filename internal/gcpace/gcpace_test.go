package gcpace

import (
	"runtime/debug"
	"testing"
)

func TestTheLastReaderRestoresTheSetting(t *testing.T) {
	const usual = 3
	before := debug.SetGCPercent(usual)
	defer debug.SetGCPercent(before)
	stopFirst := Start()
	stopSecond := Start()
	stopFirst()
	stopFirst()
	during := debug.SetGCPercent(100)
	stopSecond()
	after := debug.SetGCPercent(usual)
	if during == usual || after != usual {
		t.Errorf("the setting is %d while one reader is left, and %d afterwards", during, after)
	}
}

func TestGrowthIsAFixedSizeAndThenAShare(t *testing.T) {
	for live, want := range map[uint64]int{0: 1200, 48 << 20: 100, 480 << 20: 10, 4 << 30: 6} {
		got := percentFor(live)
		if got != want {
			t.Errorf("%d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
