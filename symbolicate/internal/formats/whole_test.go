package formats

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"unicode/utf16"

	"tokay/symbolicate/internal/object"
)

func TestEveryFormatIsSeenToBeCutOff(t *testing.T) {
	seen := map[object.Format]bool{}
	err := filepath.WalkDir("../../../testdata/cases", func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		format := Sniff(data)
		if _, unreadable := Identify(format, bytes.NewReader(data), int64(len(data))); unreadable != nil {
			return err
		}
		seen[format] = true
		if !IsWhole(format, bytes.NewReader(data), int64(len(data))) {
			t.Errorf("%s is taken to be cut off", path)
		}
		for _, size := range []int{len(data) / 3, len(data) / 2, len(data) * 3 / 4} {
			betweenLines := format == object.Breakpad && data[size-1] == '\n'
			if !betweenLines && IsWhole(format, bytes.NewReader(data[:size]), int64(size)) {
				t.Errorf("%d of the %d bytes of %s are taken to be whole", size, len(data), path)
			}
		}
		return err
	})
	if err != nil || len(seen) < 5 {
		t.Errorf("tried %v: %v", seen, err)
	}
}

func TestBlankSpaceMayPrecedeTheModuleRecord(t *testing.T) {
	const id = "0123456789ABCDEF0123456789ABCDEF0"
	const records = "MODULE Linux x86_64 " + id + " lib.so\nFUNC 10 10 0 work\n"
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff\r\n" + records)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	files := [][]byte{wide}
	for _, lead := range []string{"\n", "\r\n\r\n", "  ", "\t\n ", "\ufeff\n", string(bytes.Repeat([]byte("\n"), 470))} {
		files = append(files, []byte(lead+records))
	}
	for _, data := range files {
		infos, enough := Glance(data)
		if !enough || len(infos) != 1 || infos[0].ID != id {
			t.Fatalf("%q is seen as %+v", data, infos)
		}
		file, err := Open(infos[0], object.Source{Data: data})
		if err != nil {
			t.Fatal(err)
		}
		answer, err := file.Lookup(t.Context(), []uint64{0x14})
		if err != nil || len(answer.Locations[0].Calls) != 1 || len(answer.Problems) > 0 {
			t.Errorf("%q gives %+v, %v", data, answer, err)
		}
	}
}
