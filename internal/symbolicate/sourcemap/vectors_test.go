package sourcemap

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

type vectorAction struct {
	ActionType                                                   string
	GeneratedLine, GeneratedColumn, OriginalLine, OriginalColumn int32
	OriginalSource, MappedName                                   string
	IntermediateMaps, Present                                    []string
}

// SOURCE_MAP_TESTS names a checkout of https://github.com/tc39/source-map-tests, which is not part of Tokay.
func TestVectorsOfTheSpecification(t *testing.T) {
	root := os.Getenv("SOURCE_MAP_TESTS")
	if root == "" {
		t.Skip("SOURCE_MAP_TESTS is not set")
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	load := func(name string) (*Map, error) {
		m, err := Parse(read("resources/" + name))
		if err == nil {
			_, err = m.Lookup(t.Context(), nil)
		}
		return m, err
	}
	var suite struct {
		Tests []struct {
			Name, SourceMapFile string
			SourceMapIsValid    bool
			TestActions         []vectorAction
		}
	}
	if err := json.Unmarshal(read("source-map-spec-tests.json"), &suite); err != nil {
		t.Fatal(err)
	}
	valid, actions := 0, 0
	for _, test := range suite.Tests {
		m, err := load(test.SourceMapFile)
		if (err == nil) != test.SourceMapIsValid {
			t.Errorf("%s: got %v", test.Name, err)
		}
		if err != nil {
			continue
		}
		valid++
		for _, action := range test.TestActions {
			actions++
			maps := []*Map{m}
			for _, name := range action.IntermediateMaps {
				next, _ := load(name)
				maps = append(maps, next)
			}
			if !action.holds(t, maps) {
				t.Errorf("%s: %+v does not hold", test.Name, action)
			}
		}
	}
	t.Logf("%d maps, of which %d are valid, and %d checks on those", len(suite.Tests), valid, actions)
}

// holds follows a position through a chain of maps.
func (a *vectorAction) holds(t *testing.T, maps []*Map) bool {
	if a.ActionType == "checkIgnoreList" {
		var ignored []string
		for _, source := range maps[0].Sources {
			if source.Ignored {
				ignored = append(ignored, source.URL)
			}
		}
		return slices.Equal(ignored, a.Present)
	}
	segment := Segment{Original: Position{a.GeneratedLine, a.GeneratedColumn}}
	for _, m := range maps {
		answers, _ := m.Lookup(t.Context(), []Position{segment.Original})
		segment = answers[0].Segment
	}
	last := maps[len(maps)-1]
	source := ""
	if segment.Mapped {
		source = last.Sources[segment.Source].URL
	}
	isThere := source == a.OriginalSource && segment.Original == Position{a.OriginalLine, a.OriginalColumn}
	return isThere && last.Name(segment) == a.MappedName
}
