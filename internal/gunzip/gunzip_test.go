package gunzip

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
)

func member(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func TestMembersAndPadding(t *testing.T) {
	zeros := strings.Repeat("\x00", 10_000)
	whole := member("one two")
	for name, c := range map[string]struct {
		file string
		err  error
	}{
		"one member":        {whole, nil},
		"one zero":          {whole + "\x00", nil},
		"many zeros":        {whole + zeros, nil},
		"padded members":    {member("one ") + zeros + member("") + member("two") + zeros, nil},
		"text after zeros":  {whole + zeros + "x", errTrailingData},
		"a cut-off member":  {whole + whole[:5], io.ErrUnexpectedEOF},
		"a cut-off trailer": {whole[:len(whole)-1], io.ErrUnexpectedEOF},
		"a zeroed trailer":  {whole[:len(whole)-8] + zeros, gzip.ErrChecksum},
	} {
		r, err := NewReader(strings.NewReader(c.file))
		if err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(r)
		if string(text) != "one two" || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q and %v, want the error %v", name, text, err, c.err)
		}
	}
}
