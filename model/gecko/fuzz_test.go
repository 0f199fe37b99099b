package gecko

import (
	"bytes"
	"strings"
	"testing"
)

// readAnything accepts an error of one line, or a profile that keeps the model's promises.
func readAnything(t *testing.T, data []byte) {
	p, err := Read(t.Context(), bytes.NewReader(data), Options{Salvage: true})
	if err == nil {
		checkInvariants(t, p)
	} else if strings.Contains(err.Error(), "\n") {
		t.Fatalf("the error has several lines: %q", err)
	}
}

func FuzzProfile(f *testing.F) {
	for _, name := range fixtures {
		f.Add([]byte(fixture(f, name)))
	}
	f.Fuzz(readAnything)
}

func FuzzJSLB(f *testing.F) {
	f.Add([]byte(everySlab[len(jslbMagic):]))
	f.Fuzz(func(t *testing.T, data []byte) { readAnything(t, append([]byte(jslbMagic), data...)) })
}

func FuzzCleopatraText(f *testing.F) {
	f.Add([]byte(cleopatraLines))
	f.Fuzz(readAnything)
}

func FuzzSidecar(f *testing.F) {
	f.Add(fixture(f, "processed-49.syms"))
	f.Fuzz(func(t *testing.T, sidecar string) { readWithSidecar(t, sidecar, nil) })
}
