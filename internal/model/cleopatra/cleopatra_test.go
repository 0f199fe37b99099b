package cleopatra

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"tokay/internal/model/unpack"
	"tokay/model"
)

const example = "m-Start\ns-(root)\nc-draw (in /lib/libgfx.so)\nx-other\ns-(root)\nl-f (a.js:3)\nt-8\nr-2\nm-End\n"

func read(t *testing.T, r io.Reader, salvage bool) (*model.Profile, error) {
	options := unpack.Options{Wanted: Sniff}
	return unpack.Read(t.Context(), r, options, func(c *unpack.Content) (*model.Profile, error) { return Read(c, salvage) })
}

func TestRead(t *testing.T) {
	p, err := read(t, strings.NewReader(example), false)
	if err != nil {
		t.Fatal(err)
	}
	samples, markers := &p.Threads[0].Samples, &p.Threads[0].Markers
	for want, got := range map[string][]any{
		"[[-1 0 0] [1 2]]":      {p.Stacks.Parent, samples.Stack},
		"[draw libgfx.so a.js]": {p.Funcs[1].Name, p.Libs[p.Funcs[1].Lib].Name, p.Funcs[2].File},
		"[[7 8] [NaN 2]]":       {samples.Time, samples.Responsiveness},
		"[[Start End] [7 8]]":   {markers.Strings, markers.Start},
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestCutOffFile(t *testing.T) {
	cutOff := func() io.Reader {
		return io.MultiReader(strings.NewReader(example), iotest.ErrReader(io.ErrUnexpectedEOF))
	}
	_, err := read(t, cutOff(), false)
	if !errors.Is(err, unpack.ErrCutOff) {
		t.Errorf("got the error %v", err)
	}
	p, err := read(t, cutOff(), true)
	if err != nil || len(p.Threads[0].Samples.Stack) != 2 || len(p.Warnings) != 1 {
		t.Errorf("salvage gives %v and the error %v", p, err)
	}
}
