package command

import (
	"testing"

	"fyne.io/fyne/v2"
)

func TestTheTenthItemGetsZeroAndLaterOnesNoKey(t *testing.T) {
	for index, want := range map[int]string{0: "Alt+1", 8: "Alt+9", 9: "Alt+0"} {
		got := Spell(Numbered(Alt, index).(fyne.KeyboardShortcut))
		if got != want {
			t.Errorf("item %d has %s, want %s", index, got, want)
		}
	}
	eleventh := Numbered(Alt, 10)
	if eleventh != nil {
		t.Errorf("the eleventh item has %v", eleventh)
	}
}

func TestABoundCommandFollowsItsTarget(t *testing.T) {
	var target any
	bound := Bind(func() any { return target }, For[*int]{
		Label: "Count",
		Run:   func(count *int) { *count++ },
		When:  func(count *int) bool { return *count < 1 },
	})
	item := Items(bound)[0]
	if !item.Disabled {
		t.Error("the item is enabled without a target")
	}

	count := 0
	target = &count
	item.Action()
	item.Action()
	if count != 1 {
		t.Errorf("the command ran %d times, but applies only once", count)
	}
}
