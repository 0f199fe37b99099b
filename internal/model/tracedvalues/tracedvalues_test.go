package tracedvalues

import (
	"encoding/base64"
	"errors"
	"math"
	"strings"
	"testing"

	"tokay/model"
)

// The reader in Firefox's developer tools gives the same values for this buffer as the test below.
var traced = model.TracedValues{
	Buffer: "AgAAABYABAAAAEHxkO7+//AAAAAAAAAEQBIeAAYAAAAGBABjYWbpBgRAYQA92ADeCgAECQIAMTBCAAMAAAAMAQAAAAACAAAAIQwB" +
		"AAAAAAUAAAAMBQEAAAACAAAAgQwFAQAAAAIAAAAMAwQAZHJhdwIAAAABAHgBAHlZAAQAAAAMAgIAAAABAAAABgEAawMMBwMAAAAS" +
		"AAAAAQEBAAMARElWgQAAAAAMCAQAAAAJAFR5cGVFcnJvcgMAYmFkAAAEAGEuanMBAAAAAgAAAAcDAHRhZw==",
	Shapes: []byte(`[["Array"], ["Object", "id", "next"], ["Map"], ["HTMLDivElement"], ["TypeError"]]`),
}

func TestArguments(t *testing.T) {
	for offset, want := range map[float64]string{
		noArguments: "",
		6:           "3; -70000; 2.5; true",
		28:          `"café"; "a😀\n"; null; 10n; and 2 more`,
		58:          "Array(2) [1, Array(5)]; Object {id: 7, next: Object {…}}; function draw(x, y)",
		124:         `Map(1) {"k" → undefined}; HTMLDivElement <div>; TypeError: bad; Symbol(tag)`,
	} {
		texts, err := NewReader(traced).Arguments(offset)
		if got := strings.Join(texts, "; "); err != nil || got != want {
			t.Errorf("at %v: got %s (%v), want %s", offset, got, err, want)
		}
	}
}

func TestWhatCannotBeReadHasAReason(t *testing.T) {
	for _, each := range []struct {
		values model.TracedValues
		offset float64
		want   string
	}{
		{traced, math.NaN(), "no arguments were recorded"},
		{traced, expired, "overwritten"},
		{traced, math.Inf(1), "damaged"},
		{traced, 260, "damaged"},
		{model.TracedValues{Buffer: traced.Buffer}, 58, "damaged"},
		{model.TracedValues{Buffer: traced.Buffer[:16]}, 6, "damaged"},
		{model.TracedValues{Buffer: "Aw" + traced.Buffer[2:]}, 6, "version 3"},
	} {
		_, err := NewReader(each.values).Arguments(each.offset)
		if err == nil || !strings.Contains(err.Error(), each.want) {
			t.Errorf("at %v: got %v, want %q", each.offset, err, each.want)
		}
	}
}

func FuzzArguments(f *testing.F) {
	buffer, _ := base64.StdEncoding.DecodeString(traced.Buffer)
	for _, offset := range []float64{6, 28, 58, 124} {
		f.Add(buffer, traced.Shapes, offset)
	}
	f.Fuzz(func(t *testing.T, buffer, shapes []byte, offset float64) {
		values := model.TracedValues{Buffer: base64.StdEncoding.EncodeToString(buffer), Shapes: shapes}
		texts, err := NewReader(values).Arguments(offset)
		if errors.Is(err, errDamaged) && texts != nil || strings.Contains(strings.Join(texts, ""), "\n") {
			t.Fatalf("got %q (%v)", texts, err)
		}
	})
}
