package export

import (
	"maps"
	"testing"

	"tokay/model"
)

func TestDefinitionsSurviveAnExport(t *testing.T) {
	definitions := []model.Definition{
		{}, {File: "own.c", Line: 3}, {File: "own.c", Line: 3, Column: 9}, {File: "other.c", Line: 3},
		{File: "own.c"}, {File: "other.c"}, {Start: 16}, {File: "own.c", Start: 32},
	}
	s := handMade(t)
	for _, names := range s.symbols {
		for i := range locationsOf(names) {
			location := &names.Locations[i]
			location.Calls = nil
			for _, defined := range definitions {
				location.Calls = append(location.Calls, model.Call{Name: "f", File: "own.c", Line: 7, Defined: defined})
			}
		}
	}
	want, got := map[model.Definition]int{}, map[model.Definition]int{}
	for depth, defined := range definitions {
		want[defined] = depth
	}
	for _, lib := range s.reopen(t, Options{}).Libs {
		for _, location := range locationsOf(lib.Saved) {
			for depth, call := range location.Calls {
				got[call.Defined] = depth
			}
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
