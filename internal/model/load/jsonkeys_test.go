package load

import (
	"strings"
	"testing"
)

func TestAKeyTellsTheFormatHoweverLateItComes(t *testing.T) {
	filler := `{"metadata":{"notes":["` + strings.Repeat("threads ", 20_000) + `"],"meta":{}},"empty":{},`
	for name, example := range examples {
		members, isObject := strings.CutPrefix(example, "{")
		if !isObject {
			continue
		}
		p, err := Read(t.Context(), strings.NewReader(filler+members), Options{})
		if err != nil || len(p.Threads[0].Samples.Stack) != 2 {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}

func TestAnEventOfAFormatWithoutEventsIsRefused(t *testing.T) {
	_, err := Read(t.Context(), strings.NewReader(examples[geckoName]), Options{Event: "cycles"})
	if err == nil || !strings.Contains(err.Error(), "no events to choose from") {
		t.Errorf("got the error %v", err)
	}
}
