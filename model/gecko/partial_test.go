package gecko

import (
	"os"
	"reflect"
	"slices"
	"testing"

	"tokay/model"
)

func TestTheFirstProcessIsTheStartOfTheWhole(t *testing.T) {
	file, err := os.Open("../../testdata/profiles/firefox-esr-153.json.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var parts []*model.Profile
	whole, err := Read(t.Context(), file, Options{OnFirstProcess: func(p *model.Profile) { parts = append(parts, p) }})
	if err != nil || len(parts) != 1 {
		t.Fatalf("got %d parts and the error %v", len(parts), err)
	}
	part := parts[0]
	inFirst := slices.IndexFunc(whole.Threads, func(thread model.Thread) bool { return thread.PID != whole.Threads[0].PID })
	if len(part.Threads) != inFirst {
		t.Fatalf("the part has %d threads, and the first process %d", len(part.Threads), inFirst)
	}
	for i, thread := range part.Threads {
		same := &whole.Threads[i]
		if thread.TID != same.TID || !slices.Equal(thread.Samples.Stack, same.Samples.Stack) ||
			!reflect.DeepEqual(thread.Paused, same.Paused) {
			t.Errorf("thread %d differs", i)
		}
	}
	if !startsWith(whole.Stacks.Parent, part.Stacks.Parent) || !startsWith(whole.Stacks.Frame, part.Stacks.Frame) ||
		!startsWith(whole.Frames, part.Frames) || !startsWith(whole.Funcs, part.Funcs) {
		t.Error("the stacks have other indexes")
	}
	for i, lib := range part.Libs {
		if lib.ID != whole.Libs[i].ID || !startsWith(whole.Libs[i].Addresses, lib.Addresses) {
			t.Errorf("library %d differs", i)
		}
	}
}

func startsWith[T comparable](whole, start []T) bool {
	return len(start) <= len(whole) && slices.Equal(whole[:len(start)], start)
}
