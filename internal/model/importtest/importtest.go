// Package importtest helps to test the readers of other profilers' formats. Only tests import it.
package importtest

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"tokay/internal/crash"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// Reader reads one format.
type Reader func(*unpack.Content) (*model.Profile, error)

// Read unpacks a file, and reads it.
func Read(t testing.TB, file []byte, read Reader) (*model.Profile, error) {
	return unpack.Read(t.Context(), bytes.NewReader(file), unpack.Options{Wanted: func([]byte) bool { return true }}, read)
}

// MustRead is Read for a file that must open.
func MustRead(t testing.TB, file []byte, read Reader) *model.Profile {
	t.Helper()
	p, err := Read(t, file, read)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// File returns the content of a file in the package's testdata.
func File(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// Survives fails if reading a file panics, or gives a profile that is not valid.
func Survives(t *testing.T, file []byte, read Reader) {
	p, err := Read(t, file, read)
	if crash.Find(err) != nil {
		t.Fatal(crash.Find(err).Report())
	}
	if err != nil {
		return
	}
	err = p.Validate()
	if err != nil {
		t.Fatal(err)
	}
}

// Stacks returns the weight of each stack of a thread, spelled "root;caller;leaf".
func Stacks(p *model.Profile, thread int) map[string]float64 {
	weights := map[string]float64{}
	samples := &p.Threads[thread].Samples
	for row, stack := range samples.Stack {
		var names []string
		for ; stack != model.None; stack = p.Stacks.Parent[stack] {
			names = append(namesOf(p, p.Frames[p.Stacks.Frame[stack]]), names...)
		}
		weights[strings.Join(names, ";")] += samples.WeightOf(row)
	}
	return weights
}

func namesOf(p *model.Profile, frame model.Frame) []string {
	if frame.Func != model.None {
		return []string{p.Funcs[frame.Func].Name}
	}
	location := model.Symbols(nil).Locate(p, frame.Lib, frame.Address)
	if len(location.Calls) == 0 {
		return []string{p.Libs[frame.Lib].Name + "+" + location.Placeholder()}
	}
	var names []string
	for _, call := range location.Calls {
		names = append(names, call.Name)
	}
	return names
}

// Total returns the weight of a thread's stacks that hold a function.
func Total(p *model.Profile, thread int, function string) float64 {
	total := 0.0
	for stack, weight := range Stacks(p, thread) {
		if slices.Contains(strings.Split(stack, ";"), function) {
			total += weight
		}
	}
	return total
}
