package elf

import (
	"debug/elf"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokay/model"
	"tokay/symbolicate/internal/object"
)

const cases = "../../../testdata/cases/"

// A folder finds files by name, anywhere below it.
type folder string

func (f folder) Find(path, _ string) iter.Seq[object.Source] {
	return func(yield func(object.Source) bool) {
		_ = filepath.WalkDir(string(f), func(found string, _ fs.DirEntry, _ error) error {
			if filepath.Base(found) != filepath.Base(path) {
				return nil
			}
			if data, err := os.ReadFile(found); err == nil && !yield(object.Source{Path: found, Data: data}) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func source(path string) object.Source {
	return object.Source{Path: path, Data: must(os.ReadFile(path)), Finder: folder(filepath.Dir(path))}
}

func image(source object.Source) object.Image { return must(Open(source)).(object.Image) }

// oracle opens a file with the standard library's reader.
func oracle(t testing.TB, path string) *elf.File {
	f := must(elf.Open(path))
	t.Cleanup(func() { f.Close() })
	return f
}

func samples(t testing.TB) []string {
	paths := must(filepath.Glob("testdata/*.so"))
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	return paths
}

// everyAddress lists the first addresses of a file's code.
func everyAddress(f object.Image) []uint64 {
	const most = 1 << 13
	var addresses []uint64
	for _, s := range f.Segments() {
		for address := s.Address; address-s.Address < s.Size && len(addresses) < most; address++ {
			if len(addresses) == 0 || address > addresses[len(addresses)-1] {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

func lookupAll(t testing.TB, source object.Source) object.Answer {
	f := image(source)
	return must(f.Lookup(t.Context(), everyAddress(f)))
}

func locate(t testing.TB, f object.Image, address uint64) model.Location {
	return must(f.Lookup(t.Context(), []uint64{address})).Locations[0]
}

func outerName(l model.Location) string {
	if len(l.Calls) == 0 {
		return ""
	}
	return l.Calls[0].Name
}

func deepest(answer object.Answer) int {
	depth := 0
	for _, l := range answer.Locations {
		depth = max(depth, len(l.Calls))
	}
	return depth
}

func mentions(answer object.Answer, text string) bool {
	return strings.Contains(strings.Join(answer.Problems, "\n"), text)
}

func symbolNamed(t testing.TB, path, name string) elf.Symbol {
	for _, s := range must(oracle(t, path).Symbols()) {
		if s.Name == name {
			return s
		}
	}
	t.Fatalf("%s has no %s", path, name)
	return elf.Symbol{}
}

// An impostor offers one file, whatever is asked for.
type impostor struct{ path string }

func (i impostor) Find(string, string) iter.Seq[object.Source] {
	return func(yield func(object.Source) bool) { yield(source(i.path)) }
}
