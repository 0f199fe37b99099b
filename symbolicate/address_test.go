package symbolicate

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"tokay/model"
	"tokay/symbolicate/internal/object"
)

func TestPlaces(t *testing.T) {
	code := []object.Segment{{Address: 0x5000, Size: 0x1000, FileOffset: 0x1000}}
	binary := layout{base: 0x400000, segments: code, fileOffsets: true}
	debugFile := layout{base: 0x400000, segments: code}
	type address = model.Address
	for name, test := range map[string]struct {
		layout  layout
		address address
		want    resolvedAddress
	}{
		"leaf":                  {binary, address{Value: 0x5010}, resolvedAddress{0x5010, 0, true}},
		"return":                {binary, address{Value: 0x5010, Return: true}, resolvedAddress{0x500f, 0x5010, true}},
		"stepped back":          {binary, address{Value: 0x500f, Return: true, SteppedBack: true}, resolvedAddress{0x500f, 0x5010, true}},
		"return to 0":           {binary, address{Return: true}, resolvedAddress{0, 1, true}},
		"Thumb bit":             {layout{thumbBit: true}, address{Value: 0x5011, Return: true}, resolvedAddress{0x500f, 0x5010, true}},
		"Thumb bit taken off":   {layout{thumbBit: true}, address{Value: 0x5010, Return: true, SteppedBack: true}, resolvedAddress{0x5010, 0x5010, true}},
		"file offset":           {binary, address{Value: 0x10, Offset: 0x1000, Space: model.FileOffset}, resolvedAddress{0x5010, 0, true}},
		"call that ends a part": {binary, address{Value: 0x1000, Offset: 0x1000, Space: model.FileOffset, Return: true}, resolvedAddress{0x5fff, 0x6000, true}},
		"offset outside code":   {binary, address{Value: 0x1000, Offset: 0x1000, Space: model.FileOffset}, resolvedAddress{0x2000, 0, false}},
		"offset, no binary":     {debugFile, address{Value: 0x10, Offset: 0x1000, Space: model.FileOffset}, resolvedAddress{0x1010, 0, false}},
		"offset is the base":    {debugFile, address{Value: 0x5010, Offset: 0x400000, Space: model.Biased}, resolvedAddress{0x5010, 0, true}},
		"offset is not":         {binary, address{Value: 0x10, Offset: 0x5000, Space: model.Biased}, resolvedAddress{0x5010, 0, true}},
		"link-time":             {binary, address{Value: 0x405010, Space: model.RelativeOrLinked}, resolvedAddress{0x5010, 0, true}},
		"not link-time":         {binary, address{Value: 0x5010, Space: model.RelativeOrLinked}, resolvedAddress{0x5010, 0, true}},
	} {
		if got := resolveAll(&model.Lib{Addresses: []address{test.address}}, test.layout, 0)[0]; got != test.want {
			t.Errorf("%s: got %#x, want %#x", name, []any{got.address, got.returnsTo}, []any{test.want.address, test.want.returnsTo})
		}
	}
}

func TestBreakpadFileServesAnExecutableAtItsLinkAddress(t *testing.T) {
	lib := library(t, "breakpad-sym", "libxul.so")
	lib.Mappings = []model.Mapping{{Start: 0x400000, End: 0x500000, Offset: 0x400000}}
	for i := range lib.Addresses {
		lib.Addresses[i].Offset, lib.Addresses[i].Space = 0x400000, model.Biased
	}
	wantCaseNames(t, find(t, lib, symbols("breakpad-sym")), "breakpad-sym")
}

func TestFileOffsetsAreNotGuessed(t *testing.T) {
	lib := library(t, "breakpad-sym", "libxul.so")
	for i := range lib.Addresses {
		lib.Addresses[i].Space = model.FileOffset
	}
	r := find(t, lib, symbols("breakpad-sym"))
	wantStatus(t, r, Matched, "Add the binary itself")
	if r.Named > 0 || r.Names.Settled {
		t.Errorf("%d addresses were named", r.Named)
	}
	wantCaseNames(t, fixed(t, lib, r.Candidates[0].Fix()), "breakpad-sym")
}

// exported returns the library as an export with these names holds it.
func exported(lib *model.Lib, names *model.LibNames) *model.Lib {
	saved := *lib
	saved.Saved, saved.Mappings, saved.Addresses = names, nil, slices.Clone(lib.Addresses)
	for i, a := range lib.Addresses {
		saved.Addresses[i] = model.Address{Value: names.Locations[i].Address, Return: a.Return, SteppedBack: a.Return}
	}
	return &saved
}

func TestWrongLoadBaseGetsASuggestionThatAppliesOnce(t *testing.T) {
	want := find(t, library(t, "dwarf5", "libxul.so"), symbols("dwarf5"))
	lib := library(t, "dwarf5", "libxul.so")
	for i := range lib.Addresses {
		lib.Addresses[i].Value += 0x8000
	}
	r := find(t, lib, symbols("dwarf5"))
	if r.SuggestedBias != -0x8000 || r.Named > 0 || !strings.Contains(strings.Join(r.Problems, ""), "-0x8000") {
		t.Fatalf("suggested %#x, named %d, with %q", r.SuggestedBias, r.Named, r.Problems)
	}
	wantEqual(t, fixed(t, lib, Fix{Bias: 0x1000}, symbols("dwarf5")).SuggestedBias, -0x8000)
	wantStatus(t, find(t, withoutID(lib), symbols("dwarf5")), Mismatch, "offset of -0x8000")

	fix := Fix{Bias: -0x8000}
	for _, first := range []*Result{fixed(t, lib, fix, symbols("dwarf5")), fixed(t, lib, fix)} {
		for _, again := range []Fix{{}, fix} {
			r := fixed(t, exported(lib, first.Names), again, symbols("dwarf5"))
			wantSameNames(t, r, want)
			wantEqual(t, []int64{r.Names.Bias, r.SuggestedBias}, []int64{-0x8000, 0})
		}
	}
}

func TestExportKeepsTheBetterNames(t *testing.T) {
	lib := library(t, "debuglink", "libxul.so")
	stripped := folder(t, map[string][]byte{"libxul.so": content("debuglink", "libxul.so")})
	poor, rich := find(t, lib, stripped), find(t, lib, symbols("debuglink"))
	if poor.Named >= rich.Named {
		t.Fatal("the stripped file names as much as the debug file")
	}
	wantSameNames(t, find(t, exported(lib, poor.Names), symbols("debuglink")), rich)
	wantSameNames(t, find(t, exported(lib, rich.Names), stripped), rich)

	alone := find(t, exported(lib, rich.Names))
	wantStatus(t, alone, Embedded, "carries names")
	wantEqual(t, alone.Named, rich.Named)
}

func TestForcedExportStaysForcedUntilTheRightFileComes(t *testing.T) {
	lib := library(t, "debuglink", "libxul.so")
	saved := exported(lib, fixed(t, lib, Fix{File: symbols("dwarf5", "libxul.so")}).Names)
	wantStatus(t, AsSaved(saved), Forced, "libxul.so")
	wantStatus(t, find(t, saved, symbols("dwarf5")), Forced, "chosen by hand")

	stripped := folder(t, map[string][]byte{"libxul.so": content("debuglink", "libxul.so")})
	r := find(t, saved, stripped)
	wantSameNames(t, r, find(t, lib, stripped))
	wantEqual(t, r.Names.ForcedFile, "")
}

func TestCode(t *testing.T) {
	for from, arch := range map[string]string{"osabi-gnu": "thumb", "apk": "arm64", "debuglink": "x86_64"} {
		r := find(t, library(t, from, "libxul.so"), symbols(from))
		function := r.Names.Locations[0]
		code := must(r.Code(function.FuncStart, function.FuncSize))
		if code.Arch != arch || len(code.Bytes) == 0 || uint64(len(code.Bytes)) != function.FuncSize {
			t.Errorf("%s: got %d bytes of %s for %+v", from, len(code.Bytes), code.Arch, function)
		}
		if from != "apk" && !bytes.Contains(content(from, "libxul.so"), code.Bytes) {
			t.Errorf("%s: the bytes are not the binary's", from)
		}
	}
	_, err := find(t, library(t, "build-id-dir", "libxul.so"), symbols("build-id-dir")).Code(0x1000, 16)
	wantEqual(t, err, errNoCode)
}
