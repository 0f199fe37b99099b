package load

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"tokay/internal/crash"
)

// FuzzRead covers the layers around a profile, and each format in the table through its example.
func FuzzRead(f *testing.F) {
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		text := examples[name]
		f.Add(text)
		f.Add(gzipped(text))
		f.Add(zipped(`{"name":"package"}`, gzipped(text)))
	}
	f.Fuzz(func(t *testing.T, file string) {
		Sniff(strings.NewReader(file))
		profile, err := Read(t.Context(), strings.NewReader(file), Options{Salvage: true})
		if crash.Find(err) != nil {
			t.Fatal(crash.Find(err).Report())
		}
		if err != nil {
			return
		}
		err = profile.Validate()
		if err != nil {
			t.Fatal(err)
		}
	})
}
