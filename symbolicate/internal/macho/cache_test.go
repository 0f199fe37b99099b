package macho

import (
	"os"
	"path/filepath"
	"testing"

	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/sample"
)

// FuzzCache changes the files of a cache, which the tests of the package symbolicate read whole.
func FuzzCache(f *testing.F) {
	for _, pattern := range []string{"single/dyld*", "numbered/dyld*", "named/dyld*"} {
		paths, _ := filepath.Glob("../../testdata/dyld/" + pattern)
		if len(paths) == 0 {
			f.Fatal("no file fits", pattern)
		}
		var files [4][]byte
		for i, path := range paths {
			files[i], _ = os.ReadFile(path)
		}
		f.Add(files[0], files[1], files[2], files[3])
	}
	f.Fuzz(func(t *testing.T, main, code, tables, locals []byte) {
		parts := map[string][]byte{
			"c.1": code, "c.01": code, "c.2": tables, "c.02.dyldlinkedit": tables, "c.symbols": locals,
		}
		beside := func(name string) ([]byte, error) {
			if filepath.Base(name) != name {
				t.Errorf("%q leaves the cache's folder", name)
			}
			return parts[name], nil
		}
		entries, _ := ListCache(main)
		for _, entry := range entries[:min(len(entries), 4)] {
			opened, err := OpenCached(object.Source{Path: "c", Data: main, Member: entry.Member, Beside: beside})
			if err != nil {
				continue
			}
			sample.Lookup(t, opened, 0, 0x244, 0x274, 0x2f4, 1<<64-1)
			image := opened.(object.Image)
			image.Unwind()
			image.Code(0x2c0, 16)
		}
	})
}
