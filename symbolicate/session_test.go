package symbolicate

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tokay/model"
)

func TestBatchGivesEachRequestWhatItWouldGetAlone(t *testing.T) {
	part := func(from, to int) *model.Lib {
		lib := library(t, "dwarf5", "libxul.so")
		lib.Addresses = lib.Addresses[from:to]
		return lib
	}
	requests := []Request{
		{Lib: part(0, 20)}, {Lib: part(10, 40)}, {Lib: part(0, 20), Fix: Fix{Bias: 8}},
		{Lib: part(0, 20), Fix: Fix{File: symbols("dwarf4", "libxul.so")}},
		// Without IDs, one path may stand for another build in each profile.
		{Lib: withoutID(library(t, "dwarf4", "libxul.so"))}, {Lib: withoutID(library(t, "dwarf5", "libxul.so"))},
	}
	options := Options{Paths: []string{symbols("dwarf5"), symbols("dwarf4")}, CacheDir: t.TempDir()}
	results := make([]*Result, len(requests))
	must(0, new(Session).Run(t.Context(), options, requests, nil, func(i int, r *Result) { results[i] = r }))
	for i, request := range requests {
		wantSameNames(t, results[i], run1(t, new(Session), options, request))
	}
	// Calls that were read once are shared.
	if &results[0].Names.Locations[10].Calls[0] != &results[1].Names.Locations[0].Calls[0] {
		t.Error("the library was read once for each request")
	}
}

func TestHeaviestLibraryGoesFirstAndCancelStopsTheRest(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var requests []Request
	for weight, name := range []string{"firefox", "libxul.so", "libnss3.so"} {
		requests = append(requests, Request{Lib: library(t, "unwind-tables", name), Weight: float64(weight)})
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var order []int
	err := new(Session).Run(ctx, Options{Paths: []string{symbols("unwind-tables")}, CacheDir: t.TempDir()}, requests, nil, func(i int, _ *Result) {
		if order = append(order, i); len(order) == 2 {
			cancel()
		}
	})
	if !slices.Equal(order, []int{2, 1}) || !errors.Is(err, context.Canceled) {
		t.Errorf("got results for %v, and %v", order, err)
	}
}

func TestCancelledSearchIsNotRemembered(t *testing.T) {
	var session Session
	options, request := Options{Paths: []string{symbols("renamed")}, CacheDir: t.TempDir()}, Request{Lib: library(t, "renamed", "libxul.so")}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for range 10 {
		wantEqual(t, session.Run(ctx, options, []Request{request}, nil, nil), context.Canceled)
	}
	wantStatus(t, run1(t, &session, options, request), Matched, "")
}

func TestLibraryWithoutAddresses(t *testing.T) {
	wantStatus(t, find(t, &model.Lib{Name: "libxul.so"}, symbols("dwarf5")), Unused, "No frame")
	wantStatus(t, find(t, &model.Lib{Name: "libxul.so", HasNamedFuncs: true}), Embedded, "no addresses")
}

func TestThreadEntryNeedsNoName(t *testing.T) {
	lib := library(t, "unwind-tables", "firefox")
	r := find(t, lib, symbols("unwind-tables"))
	var want []bool
	for i := range r.Names.Locations {
		want = append(want, r.Names.Locations[i].Calls[0].Name == "_start")
	}
	if !slices.Contains(want, true) || !slices.Contains(want, false) {
		t.Fatal("the case proves nothing")
	}
	wantEqual(t, must(AsSaved(exported(lib, r.Names)).Health(t.Context())).StartsThread, make([]bool, len(want)))
	clear(r.Names.Locations)
	wantEqual(t, must(r.Health(t.Context())).StartsThread, want)
}

func TestLookup(t *testing.T) {
	for _, test := range []struct{ from, lib, file, arch string }{
		{"debuglink", "libnss3.so", "libnss3.so", ""},
		{"dsym", "firefox", "firefox", ""},
		{"dsym", "XUL", "XUL.dSYM", ""},
		{"pe-pdb", "xul.dll", "xul.dll", ""},
		{"dwp", "libxul.so", "libxul.so", ""},
		{"dwz", "libxul.so", "libxul.so", ""},
		{"fat-no-arch", "CoreFoundation", "CoreFoundation", "x86_64h"},
		{"apk", "libxul.so", "base.apk", "arm64-v8a"},
		{"apk", "libxul.so", "base.apk!/lib/arm64-v8a/libxul.so", ""},
	} {
		want := find(t, library(t, test.from, test.lib), symbols(test.from)).Names.Locations
		var addresses []uint64
		for _, location := range want {
			addresses = append(addresses, location.Address)
		}
		got, problems, err := Lookup(t.Context(), symbols(test.from, test.file), test.arch, addresses)
		if err != nil || len(problems) > 0 {
			t.Fatal(test, problems, err)
		}
		wantEqual(t, got, want)
	}
}

func TestLookupErrors(t *testing.T) {
	for _, test := range []struct{ file, arch, want string }{
		{symbols("fat-manual", "CoreFoundation"), "", "it holds arm64, x86_64, x86_64h: choose one"},
		{symbols("dwarf5", "libxul.so"), "arm", "it has no arm code, only x86_64"},
		{symbols("dwarf5"), "", "several libraries"},
		{symbols("dwarf5", "absent"), "", "no such file"},
		{symbols("dwarf5", "../profile.json"), "", "not an ELF"},
		{"", "", "no such file"},
	} {
		_, _, err := Lookup(t.Context(), test.file, test.arch, []uint64{0x1400})
		if err == nil || !strings.HasPrefix(err.Error(), test.file+": ") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}
