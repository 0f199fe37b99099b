package report

import (
	"testing"

	"tokay/model"
)

func TestSidesOfDifferentEventsAreWarnedOf(t *testing.T) {
	showing := func(event string) *model.Profile { return &model.Profile{Meta: model.Meta{Event: event}} }
	for after, want := range map[string]int{"wall-time": 1, "cpu-clock": 0, "": 0} {
		got := EventWarnings(showing("cpu-clock"), showing(after))
		if len(got) != want {
			t.Errorf("against %q, the warnings are %q", after, got)
		}
	}
}
