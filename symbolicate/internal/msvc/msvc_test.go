package msvc

import (
	"os"
	"strings"
	"testing"
)

func examples(t testing.TB) map[string]string {
	t.Helper()
	text, err := os.ReadFile("testdata/names.txt")
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if raw, name, found := strings.Cut(strings.TrimSpace(line), "\t"); found {
			names[raw] = name
		}
	}
	return names
}

func TestDemangle(t *testing.T) {
	for raw, want := range examples(t) {
		if got, ok := Demangle(raw); got != want || !ok {
			t.Errorf("%s is %q, want %q", raw, got, want)
		}
		for cut := range len(raw) {
			if got, ok := Demangle(raw[:cut]); ok {
				t.Errorf("the incomplete %s is %q", raw[:cut], got)
			}
		}
	}
}

// Both are void ns::{anonymous}::f(ns::Box), as the two compilers spell it.
func TestAnonymousNamespaceCountsOnlyForMSVC(t *testing.T) {
	for _, raw := range []string{"?f@?A0x12ab34cd@ns@@YAXVBox@2@@Z", "?f@?A0x12AB34CD@ns@@YAXVBox@1@@Z"} {
		if got, _ := Demangle(raw); got != "ns::`anonymous namespace'::f(class ns::Box)" {
			t.Errorf("%s is %q", raw, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	doubling := "V?$a@H@@"
	for range 40 {
		doubling = "V?$a@" + doubling + "V1@@@"
	}
	for name, raw := range map[string]string{
		"C":              "main",
		"string literal": "??_C@_02DKCKIIND@?$CFs?$AA@",
		"hashed":         "??@a6a285da2eea70dba6b578022be61d81@",
		"trailing text":  "?f@@YAXXZZ",
		"no such name":   "?f@@YAXV7@@Z",
		"too deep":       "?f@@YAX" + strings.Repeat("PA", 1_000_000) + "H@Z",
		"too long":       "?f@@YAX" + doubling + "@Z",
	} {
		if got, ok := Demangle(raw); ok {
			t.Errorf("%s: got %.100q", name, got)
		}
	}
}

func FuzzDemangle(f *testing.F) {
	for raw := range examples(f) {
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		if name, _ := Demangle(raw); len(name) > 64*len(raw)+maxRepeated {
			t.Errorf("%d bytes became %d", len(raw), len(name))
		}
	})
}
