package controls

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestANarrowRowGivesUpItsGapsFirst(t *testing.T) {
	test.NewTempApp(t)
	last := AtLeast(100, 10)
	row := Row(30, nil, AtLeast(100, 10), AtLeast(100, 10), last)
	// The margins are 10 units wide, and the gaps at most 6.
	for width, want := range map[float32]float32{400: 222, 324: 214, 250: 210} {
		row.Resize(fyne.NewSize(width, 30))
		if got := last.Position().X; got != want {
			t.Errorf("in %v units, the last object starts at %v, want %v", width, got, want)
		}
	}
}

func TestHalvesOfAnOddWidthLieOnWholeUnits(t *testing.T) {
	test.NewTempApp(t)
	right := AtLeast(10, 10)
	SideBySide(AtLeast(10, 10), right).Resize(fyne.NewSize(101, 30))
	if right.Position().X != 52 || right.Size().Width != 49 {
		t.Errorf("the right half is %v at %v", right.Size(), right.Position())
	}
}
