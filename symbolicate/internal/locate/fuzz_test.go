package locate

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokay/internal/crash"
)

// FuzzSurvey calls survey.file itself, because surveyAll takes a panic for a file that cannot be read.
func FuzzSurvey(f *testing.F) {
	for _, seed := range []string{
		"apk/symbols/base.apk",
		"exports-only/symbols/libxul.so",
		"pe-exports-only/symbols/xul.dll",
	} {
		f.Add(must(os.ReadFile(filepath.Join(cases, seed))))
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	must(writer.Write([]byte("MODULE Linux x86_64 0123456789ABCDEF0123456789ABCDEF0 a.so\n")))
	must(0, writer.Close())
	f.Add(packed.Bytes())

	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		// Some file systems write a file to disk at once when it is overwritten, so each input gets a new one.
		path := filepath.Join(dir, "file")
		must(0, os.WriteFile(path, data, 0o666))
		defer os.Remove(path)

		for _, unpack := range []bool{false, true} {
			seen := survey{unpack: unpack}
			_ = seen.file(t.Context(), path, make([]byte, headSize)) // Any error is a fair answer.
			for _, found := range seen.sightings {
				if !strings.HasPrefix(found.path, path) {
					t.Errorf("%s lies outside the file", found.path)
				}
				_, err := Identify(t.Context(), found.path)
				if crash.Find(err) != nil {
					t.Fatal(crash.Find(err).Report())
				}
			}
		}
	})
}
