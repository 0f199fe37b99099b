package gecko

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"tokay/internal/crash"
)

// readAnything accepts an error of one line, or a profile that keeps the model's promises.
func readAnything(t *testing.T, data []byte) {
	p, err := Read(t.Context(), bytes.NewReader(data), Options{Salvage: true})
	switch {
	case err == nil:
		checkInvariants(t, p)
	case crash.Find(err) != nil:
		t.Fatal(crash.Find(err).Report())
	case strings.Contains(err.Error(), "\n"):
		t.Fatalf("the error has several lines: %q", err)
	}
}

func FuzzProfile(f *testing.F) {
	for _, name := range fixtures {
		f.Add([]byte(fixture(f, name)))
	}
	f.Add([]byte(jsonLines))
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

// Random bytes seldom stay valid JSON, so this puts a wrong value in every place in turn.
func TestEveryValueMayBeWrong(t *testing.T) {
	wrong := []string{`null`, `-2`, `3`, `1e30`, `"x"`, `[[]]`, `{}`}
	for number, name := range fixtures {
		text := []byte(fixture(t, name))
		for i, span := range valueSpans(scanBytes(text)) {
			for _, pick := range []int{number + i, number + i + len(wrong)/2} {
				readAnything(t, slices.Concat(text[:span[0]], []byte(wrong[pick%len(wrong)]), text[span[1]:]))
			}
		}
	}
}

func valueSpans(s *scanner) (spans [][2]int64) {
	first, start := s.peek(), s.offset()
	if first == '{' {
		for range s.members() {
			spans = append(spans, valueSpans(s)...)
		}
	} else {
		for range s.elements() {
			spans = append(spans, valueSpans(s)...)
		}
	}
	return append(spans, [2]int64{start, s.offset()})
}
