package folded

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"tokay/internal/model/importtest"
	"tokay/internal/model/unpack"
	"tokay/model"
)

func reading(salvage bool) importtest.Reader {
	return func(content *unpack.Content) (*model.Profile, error) { return Read(content, salvage) }
}

func TestCountsAreAddedUpAndKeepAllDigits(t *testing.T) {
	p := importtest.MustRead(t, importtest.File(t, "stacks.folded"), reading(false))
	stacks := importtest.Stacks(p, 0)
	for stack, want := range map[string]float64{
		"main;load config;parse line":          200,
		"main;serve;retry 3":                   8,
		"main;serve;std::map<int, long>::find": 3_000_000_000,
		"timer thread;größe prüfen":            5,
	} {
		if stacks[stack] != want {
			t.Errorf("%s weighs %v, want %v", stack, stacks[stack], want)
		}
	}
	if !p.Meta.NoTimes || p.Threads[0].Samples.Unit.IsTime() {
		t.Error("the profile claims to know times")
	}
}

func TestWhatOtherToolsWrite(t *testing.T) {
	text := "# made with 3\n{main};a_[j];read_[k] 1.5\n[unknown];b\t2 \nc -3\n"
	if !Sniff([]byte(text)) {
		t.Error("it is not recognised")
	}
	got := importtest.Stacks(importtest.MustRead(t, []byte(text), reading(false)), 0)
	want := map[string]float64{"{main};a;read": 1.5, "[unknown];b": 2, "c": -3}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestDamage(t *testing.T) {
	cut := []byte("a;b 1\na;c")
	_, err := importtest.Read(t, cut, reading(false))
	if !errors.Is(err, unpack.ErrCutOff) {
		t.Errorf("a file that is cut off gives the error %v", err)
	}
	p := importtest.MustRead(t, cut, reading(true))
	if len(p.Warnings) != 1 || len(p.Threads[0].Samples.Stack) != 1 {
		t.Errorf("salvage gives %v with the warnings %q", importtest.Stacks(p, 0), p.Warnings)
	}
	p = importtest.MustRead(t, []byte("a;b 1\nDone.\na 1e999\na 1\n"), reading(false))
	if len(p.Threads[0].Samples.Stack) != 2 || !strings.HasSuffix(p.Warnings[0], "2, starting with line 2") {
		t.Errorf("stray lines give %v with the warnings %q", importtest.Stacks(p, 0), p.Warnings)
	}
	_, err = importtest.Read(t, []byte(strings.Repeat("a;", 1_000_000)+"a 1"), reading(true))
	if err == nil || !strings.Contains(err.Error(), "line 1: over the limit of 1000000 frames") {
		t.Errorf("a stack that is too deep gives the error %v", err)
	}
}

func TestSniffStrictly(t *testing.T) {
	for text, want := range map[string]bool{
		"a;b 1":                                   true,
		strings.Repeat("org/a/B.run;", 340):       true,
		"pgfault 12\npgmajfault 3\n":              false,
		"7f001000 20 Lfoo;::bar 3\n":              false,
		"MODULE Linux x86 AB lib;1 2\n":           false,
		strings.Repeat("var a=1;f(a);", 300):      false,
		`{"mappings":"AAAA;;AACA;;;CAAC;AAAA 1`:   false,
		"mov a, 1 ; sets a to 1\nret ; returns\n": false,
	} {
		if SniffStrictly([]byte(text)) != want {
			t.Errorf("%.40q: want %v", text, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(importtest.File(f, "stacks.folded"))
	f.Fuzz(func(t *testing.T, file []byte) {
		Sniff(file)
		importtest.Survives(t, file, reading(true))
	})
}
