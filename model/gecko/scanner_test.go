package gecko

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"
)

// trickle scans text through a tiny buffer, a byte at a time, which no fast path can use.
func trickle(text []byte) *scanner {
	return &scanner{source: iotest.OneByteReader(bytes.NewReader(text)), buf: make([]byte, 0, 1), held: holdNothing}
}

// tokens lists a value's keys, strings and numbers.
func (s *scanner) tokens() (all []string) {
	switch first := s.peek(); {
	case first == '{':
		for key := range s.members() {
			all = append(append(all, key), s.tokens()...)
		}
	case first == '[':
		for range s.elements() {
			all = append(all, s.tokens()...)
		}
	case first == '"':
		all = []string{s.text()}
	case startsNumber(first):
		all = []string{strconv.FormatFloat(s.number(), 'g', -1, 64)}
	default:
		s.skip()
	}
	return all
}

func libraryTokens(text []byte) (all []string) {
	decoder := jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		switch token, err := decoder.ReadToken(); {
		case err != nil:
			return all
		case token.Kind() == '"':
			all = append(all, token.String())
		case token.Kind() == '0':
			value, _ := strconv.ParseFloat(token.String(), 64)
			if math.Abs(value) > math.MaxFloat32 {
				value = math.NaN()
			}
			all = append(all, strconv.FormatFloat(value, 'g', -1, 64))
		}
	}
}

func FuzzScanner(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,2.5,-0,1e3,1E-2,0.1234567,12345678.9,true,false,null],"b":{"c":"größte \u00e9\ud83d\ude00\n\\"}, "d" : [ ] }`,
		`[01]`, `[1.]`, `[.5]`, `[1e]`, `[-]`, `[1,]`, `{"a":1,}`, `{"a" 1}`, `{1:2}`, `"\x"`, `"\u12g4"`, "\"\t\"",
		`nul`, `truE`, `1 2`, ``, `[1}`, `"\ud800"`, "\"\xff\"", `1e999`, `[1234567.1234567,0.5,00.5,                        1]`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxDepth {
			t.Skip("the library nests deeper")
		}
		valid := jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		for _, scan := range []func([]byte) *scanner{scanBytes, trickle} {
			skipper, reader := scan(text), scan(text)
			skipper.skip()
			got := reader.tokens()
			for _, s := range []*scanner{skipper, reader} {
				if s.finish(); (s.err == nil) != valid {
					t.Fatalf("the error is %v, but the library says valid=%v", s.err, valid)
				}
			}
			// The two replace a run of bad bytes by different numbers of U+FFFD.
			spell := func(tokens []string) string { return strings.ReplaceAll(strings.Join(tokens, "\x00"), "\ufffd", "") }
			if valid {
				equal(t, "tokens", spell(got), spell(libraryTokens(text)))
			}
		}
	})
}

func TestPlainNumberAgreesWithStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`(0|[1-9][0-9]{0,6})(\.[0-9]{1,8})?`), 50, 50).Draw(t, "numbers") {
			want, _ := strconv.ParseFloat(text, 64)
			if got, size := plainNumber([]byte(text + ",9")); got != want || size != len(text) {
				t.Fatalf("%s gave %v and size %d", text, got, size)
			}
		}
	})
}

func TestNumbersAsText(t *testing.T) {
	for written, want := range map[string]string{
		`1e3`: "1000", `1000.0`: "1000", `-1`: "-1", `18446744073709551615`: "18446744073709551615", `"x"`: "x", `[1]`: "",
	} {
		equal(t, written, scanBytes([]byte(written)).text(), want)
	}
}

func TestScannerReportsTheSourcesError(t *testing.T) {
	broken := errors.New("input/output error")
	s := newScanner(io.MultiReader(strings.NewReader(`{"a":[1,`), iotest.ErrReader(broken)))
	s.skip()
	prints(t, "error", s.err, "byte 8: input/output error")
}
