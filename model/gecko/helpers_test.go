package gecko

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"tokay/internal/seedtest"
	"tokay/model"
)

func TestMain(m *testing.M) {
	seedtest.FixSeed()
	os.Exit(m.Run())
}

func mustRead(t testing.TB, text string) *model.Profile {
	t.Helper()
	p, err := Read(t.Context(), strings.NewReader(text), Options{})
	if err != nil {
		t.Fatal(err)
	}
	checkInvariants(t, p)
	return p
}

func fileText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// prints compares a value with its spelling by %v.
func prints(t testing.TB, what string, got any, want string) {
	t.Helper()
	equal(t, what, fmt.Sprint(got), want)
}

// frameNames spells a frame: a function's name, the saved names of an address, or else
// "lib+0x10", with "^" for a return address and "^^" for one that has been stepped back.
func frameNames(p *model.Profile, id model.FrameID) []string {
	frame := p.Frames[id]
	if frame.Func != model.None {
		return []string{p.Funcs[frame.Func].Name}
	}
	var names []string
	for _, call := range model.Symbols(nil).Locate(p, frame.Lib, frame.Address).Calls {
		names = append(names, call.Name)
	}
	if names != nil {
		return names
	}
	lib := &p.Libs[frame.Lib]
	address := lib.Addresses[frame.Address]
	name := fmt.Sprintf("%s+%#x", lib.Name, address.Value)
	if address.Return {
		name += "^"
	}
	if address.SteppedBack {
		name += "^"
	}
	return []string{name}
}

func stackNames(p *model.Profile, stack model.StackID) (names []string) {
	for ; stack != model.None; stack = p.Stacks.Parent[stack] {
		names = append(frameNames(p, p.Stacks.Frame[stack]), names...)
	}
	return names
}

func spellStack(p *model.Profile, stack model.StackID) string {
	return strings.Join(stackNames(p, stack), ";")
}

func spellStacks(p *model.Profile, stacks []model.StackID) string {
	spelled := make([]string, len(stacks))
	for i, stack := range stacks {
		spelled[i] = spellStack(p, stack)
	}
	return strings.Join(spelled, " | ")
}

func spellMarkers(p *model.Profile, m *model.Markers) string {
	var rows []string
	for row := range m.Len() {
		text := fmt.Sprintf("%s %d %v-%v %s", m.Strings[m.Name[row]], m.Phase[row], m.Start[row], m.End[row], m.Payloads.At(row))
		if i := slices.IndexFunc(m.Causes, func(c model.Cause) bool { return int(c.Row) == row }); i >= 0 {
			text += fmt.Sprintf(" by %s at %v", spellStack(p, m.Causes[i].Stack), m.Causes[i].Time)
		}
		rows = append(rows, strings.TrimSpace(text))
	}
	return strings.Join(rows, "\n")
}

// checkInvariants holds a profile against what the model promises to the code that uses it.
func checkInvariants(t testing.TB, p *model.Profile) {
	t.Helper()
	must := func(holds bool, what string) {
		if !holds {
			t.Fatalf("broken invariant: %s", what)
		}
	}
	must(p.Meta.Interval > 0 && p.Meta.Start <= p.Meta.End, "interval and span")
	must(p.Categories[p.DefaultCategory()].Color == "grey", "a grey category")
	for _, lib := range p.Libs {
		must(lib.Saved == nil || len(lib.Saved.Locations) == len(lib.Addresses), "a location for each address")
	}
	for _, f := range p.Funcs {
		must((f.Kind == model.Native) == within(f.Lib, p.Libs), "exactly the native functions have a library")
	}
	for _, f := range p.Frames {
		must(within(f.Func, p.Funcs) != within(f.Lib, p.Libs), "a frame is a function or an address")
		must(f.Lib == model.None || within(f.Address, p.Libs[f.Lib].Addresses), "a frame's address")
		must(f.Category == model.None || within(f.Subcategory, p.Categories[f.Category].Subcategories), "a frame's category")
	}
	for id, parent := range p.Stacks.Parent {
		must(parent >= model.None && int(parent) < id && within(p.Stacks.Frame[id], p.Frames), "a stack's parent and frame")
	}
	for i := range p.Threads {
		checkThread(p, &p.Threads[i], must)
	}
	for _, c := range p.Counters {
		must(within(c.MainThread, p.Threads) && len(c.Count) == len(c.Time) && slices.IsSorted(c.Time), "a counter")
	}
}

func checkThread(p *model.Profile, thread *model.Thread, must func(bool, string)) {
	for _, s := range []model.Samples{thread.Samples, thread.JSAllocations, thread.NativeAllocations} {
		must(len(s.Time) == len(s.Stack) && slices.IsSorted(s.Time) && !slices.ContainsFunc(s.Time, isNull), "sample times")
		for _, size := range []int{len(s.Weight), len(s.CPU), len(s.EventDelay), len(s.Responsiveness)} {
			must(size == 0 || size == len(s.Stack), "an optional column's length")
		}
		for _, stack := range s.Stack {
			must(stack == model.None || within(stack, p.Stacks.Frame), "a sample's stack")
		}
	}
	m := &thread.Markers
	for row := range m.Len() {
		must(within(m.Name[row], m.Strings) && within(m.Category[row], p.Categories), "a marker's name and category")
		must(m.Type[row] == model.None || within(m.Type[row], m.Types), "a marker's type")
		must(m.Phase[row] <= model.IntervalEnd && !isNull(m.Start[row]) && !isNull(m.End[row]), "a marker's times")
		payload := m.Payloads.At(row)
		must(len(payload) == 0 || payload[0] == '{' && json.Valid(payload) && utf8.Valid(payload), "a payload is an object")
	}
	for i, cause := range m.Causes {
		must(within(cause.Row, m.Name) && within(cause.Stack, p.Stacks.Frame), "a cause's row and stack")
		must(i == 0 || m.Causes[i-1].Row < cause.Row, "causes in order")
	}
}

func within[I ~int | ~int16 | ~int32, T any](index I, items []T) bool {
	return index >= 0 && int(index) < len(items)
}
