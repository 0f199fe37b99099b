package breakpad

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/sample"
)

var format = sample.Format{Identify: Identify, Open: Open}

const quirks = `MODULE Linux x86_64 0123456789abcdef0123456789abcdef0 my lib.so
INFO CODE_ID 67452301AB89EFCD0123456789ABCDEF
INFO GENERATOR something 1.0
FILE 0 /src/a b.cpp
FILE 7 /src/h.h
FILE x /src/damaged.h
INLINE_ORIGIN 0 middle(int, char)
INLINE_ORIGIN 1 inner()
INLINE_ORIGIN 2
FUNC 100 40 0 outer(int, char)
INLINE 0 11 0 0 108 8 120 10
INLINE 1 21 7 1 124 4
INLINE 0 12 0 2 130 8
INLINE 1 31 7 1 134 4
INLINE 0 13 0 zz 138 8
100 8 10 0
108 8 20 7
PUBLIC 110 0 label_inside
120 4 22 7
124 4 40 7
110 10 -1 0
130 4 30 7
134 4 41 7
138 4 14 0
13c 4 oops 0
140 10 99 0
FUNC m 200 10 0 folded_first
FUNC m 200 10 0 folded_second
200 10 5 0
FUNC 2z0 10 0 damaged
200 10 6 0
FUNC 300 10 0
FUNC 400 100 0 around
FUNC 440 10 0 nested
FUNC 50 10 0 out_of_order() [clone .isra.0] [clone .cold]
FUNC 60 10 0 core::fmt::write::h0123456789abcdef
FUNC 70 1A 0 _ZN2ns7mangledEv
NEW_KIND of record with a FUNC 600 10 0 in it
PUBLIC 400 0 repeats_around
PUBLIC m 600 8 public one
PUBLIC 680 0 <unknown in my lib.so>
STACK CFI INIT 100 40 .cfa: $rsp 8 +
PUBLIC 700 0 last`

var quirkAnswers = map[uint64]string{
	0x10:  "0x10",
	0x50:  "out_of_order()",
	0x60:  "core::fmt::write",
	0x89:  "ns::mangled()",
	0x100: "outer(int, char) a b.cpp:10",
	0x10f: "outer(int, char) a b.cpp:11 > middle(int, char) h.h:20",
	0x110: "outer(int, char)",
	0x120: "outer(int, char) a b.cpp:11 > middle(int, char) h.h:22",
	0x127: "outer(int, char) a b.cpp:11 > middle(int, char) h.h:21 > inner() h.h:40",
	0x128: "outer(int, char) a b.cpp:11 > middle(int, char)",
	0x130: "outer(int, char) a b.cpp:12",
	0x134: "outer(int, char) a b.cpp:12 > inner() h.h:41",
	0x138: "outer(int, char) a b.cpp:14",
	0x13f: "outer(int, char)",
	0x140: "0x140",
	0x200: "folded_first",
	0x308: "fun_300",
	0x440: "nested",
	0x450: "around",
	0x500: "0x500",
	0x67f: "public one",
	0x690: "fun_680",
	0x900: "last",
}

func TestQuirks(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(quirks)
	for name, text := range map[string]string{
		"plain": quirks, "CRLF": strings.ReplaceAll(quirks, "\n", "\r\n"), "BOM": "\ufeff" + quirks, "UTF-16": utf16,
	} {
		t.Run(name, func(t *testing.T) {
			file := format.Load(t, object.Source{Data: []byte(text)})
			sample.Expect(t, file, quirkAnswers)
			want := object.Info{
				Format: object.Breakpad, Arch: "x86_64", ID: "0123456789ABCDEF0123456789ABCDEF0",
				CodeID: "67452301ab89efcd0123456789abcdef", Name: "my lib.so", Detail: object.DebugInfo,
			}
			if file.Info() != want {
				t.Errorf("got %+v, want %+v", file.Info(), want)
			}
		})
	}
}

func TestDamagedRecordsAreCounted(t *testing.T) {
	answer := sample.Lookup(t, format.Load(t, object.Source{Data: []byte(quirks + "\n")}), 0x13f)
	if want := []string{"Damaged records were skipped: 4."}; !reflect.DeepEqual(answer.Problems, want) {
		t.Errorf("got %q, want %q", answer.Problems, want)
	}
	if l := answer.Locations[0]; l.FuncStart != 0x100 || l.FuncSize != 0x40 {
		t.Errorf("the function is %#x+%#x", l.FuncStart, l.FuncSize)
	}
}

func TestHeaders(t *testing.T) {
	for text, want := range map[string]object.Info{
		"MODULE Linux arm 000000000000000000000000000000000 a\nPUBLIC 1 0 f\n": {Arch: "arm", Name: "a", Detail: object.Exports},
		"MODULE windows x86 AB1 a.pdb\nPUBLIC 1 0 f\n":                         {Arch: "x86", ID: "AB1", Name: "a.pdb", Detail: object.SymbolTable},
		"MODULE mac arm64 AB0 a\nSTACK CFI INIT 1 1 x\n":                       {Arch: "arm64", ID: "AB0", Name: "a"},
	} {
		want.Format = object.Breakpad
		if got := format.Load(t, object.Source{Data: []byte(text)}).Info(); got != want {
			t.Errorf("%q is %+v, want %+v", text, got, want)
		}
	}
	if _, err := Open(object.Source{Data: []byte("MODULES are fun")}); err == nil {
		t.Error("opened a text that has no MODULE record")
	}
}

func TestCancelledLookupCanBeRepeated(t *testing.T) {
	file := format.Load(t, object.Source{Data: []byte(quirks)})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := file.Lookup(ctx, []uint64{0x100}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	sample.Expect(t, file, quirkAnswers)
}

// The scan must find what reading line by line finds, wherever the chunks are cut.
func TestScanAgainstPlainReading(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := []string{
		"FUNC %x 1 0 FUNC U", "PUBLIC %x 0 G PUBLIC", "FILE %d FILE", "INLINE_ORIGIN %d F", "%X 1 2 3",
		"INLINE 0 1 2 3 %x 1", "STACK CFI %x U", "FUNCTION %x 1 0", "U%d", "\n%d",
	}
	text := []byte("FUNC 0 1 0 first\n")
	want := index{functions: []symbol{{span{0, 1}, 0}}}
	for n := uint64(1); n < 500; n++ {
		kind := random.IntN(len(kinds))
		switch kind {
		case 0:
			want.functions = append(want.functions, symbol{span{n, n + 1}, len(text)})
		case 1:
			want.publics = append(want.publics, symbol{span{n, n}, len(text)})
		case 2:
			want.files = append(want.files, numbered{n, len(text)})
		case 3:
			want.origins = append(want.origins, numbered{n, len(text)})
		}
		text = fmt.Appendf(text, kinds[kind]+"\n", n)
	}
	want.text = bytes.TrimSpace(text)
	for _, size := range []int{1, 2, 3, 7, 11, 64, 1000, chunkSize} {
		if got, err := scan(t.Context(), want.text, size); err != nil || !reflect.DeepEqual(*got, want) {
			t.Errorf("chunks of %d bytes give another index (%v)", size, err)
		}
	}
}

func FuzzBreakpad(f *testing.F) { format.Fuzz(f, nil, []byte(quirks)) }
