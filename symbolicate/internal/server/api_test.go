package server

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"tokay/model"
)

const sampleReply = `{"results": [{"found_modules": {"libxul.so/9372B8EAB2D12EF67BFC5532990597690": true}, "stacks": [[
	{"frame": 0, "module": "libxul.so", "module_offset": "0x1234", "function": "outer()", "function_offset": "0x34",
	 "function_size": "0x80", "file": "a.cpp", "line": 10,
	 "inlines": [{"function": "inner()", "file": "c.h", "line": 30}, {"function": "middle()", "file": "b.h", "line": null}]},
	{"frame": 1, "module": "libxul.so", "module_offset": "0x9000"}]]}]}`

func TestAsk(t *testing.T) {
	server := newMock(t, func(w http.ResponseWriter, r *http.Request, before int) {
		want := `POST {"jobs":[{"memoryMap":[["libxul.so","9372B8EAB2D12EF67BFC5532990597690"]],"stacks":[[[0,4660],[0,36864]]]}]}`
		if got := r.Method + " " + string(must(io.ReadAll(r.Body))); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
		if before == 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = w.Write(gzipped([]byte(sampleReply)))
	})
	answer, err := NewClient(hasty).Ask(t.Context(), must(Parse(server.URL+"/symbolicate/v5")), xul, []uint64{0x1234, 0x9000})
	want := []model.Location{{Address: 0x1234, HasFunc: true, FuncStart: 0x1200, FuncSize: 0x80, Calls: []model.Call{
		{Name: "outer()", RawName: "outer()", File: "a.cpp", Line: 10},
		{Name: "middle()", RawName: "middle()", File: "b.h"},
		{Name: "inner()", RawName: "inner()", File: "c.h", Line: 30},
	}}, {Address: 0x9000}}
	if err != nil || !reflect.DeepEqual(answer.Locations, want) {
		t.Errorf("got %+v, and %v", answer.Locations, err)
	}
}

func TestUnusableReplies(t *testing.T) {
	for _, test := range []struct{ old, new, want string }{
		{"true", "false", ErrNotFound.Error()},
		{"true", "null", ErrNotFound.Error()},
		{`"results"`, `"error"`, "no result"},
		{`"0x9000"}`, `"0x9000"}, {}`, "other addresses"},
		{`"0x9000"`, `"0x9001"`, "other addresses"},
		{"]]}]}", "", "not the API's JSON"},
	} {
		_, err := readReply(strings.NewReader(strings.Replace(sampleReply, test.old, test.new, 1)), []uint64{0x1234, 0x9000})
		if !strings.Contains(fmt.Sprint(err), test.want) || errors.Is(err, ErrNotFound) != (test.want == ErrNotFound.Error()) {
			t.Errorf("with %s for %s: got %v, want %q", test.new, test.old, err, test.want)
		}
	}
}

func FuzzReadReply(f *testing.F) {
	f.Add(sampleReply)
	f.Fuzz(func(t *testing.T, reply string) {
		addresses := []uint64{0x1234, 0x9000}
		locations, err := readReply(strings.NewReader(reply), addresses)
		if err == nil && len(locations) != len(addresses) {
			t.Fatalf("%d locations", len(locations))
		}
		for i, location := range locations {
			if location.Address != addresses[i] || location.FuncStart > location.Address {
				t.Errorf("%#x lies at %+v", addresses[i], location)
			}
		}
	})
}

func TestReplyIsReadAsABreakpadFileIs(t *testing.T) {
	const reply = `{"results": [{"found_modules": {"m": true}, "stacks": [[
		{"function": "parse [clone .cold]", "line": 4294967295, "inlines": [
			{"function": "demo::render::h0123456789abcdef", "line": 18446744073709551615},
			{"function": "<name omitted>", "line": 4},
			{"function": "draw", "line": -1}]},
		{"function": "<name omitted>", "function_offset": "0x4", "function_size": "0x10", "line": 7}]]}]}`
	got := must(readReply(strings.NewReader(reply), []uint64{0x10, 0x1104}))
	want := []model.Location{
		{Address: 0x10, Calls: []model.Call{
			{Name: "parse", RawName: "parse [clone .cold]"},
			{Name: "draw", RawName: "draw"},
			{Name: "demo::render", RawName: "demo::render::h0123456789abcdef"},
		}},
		{Address: 0x1104, HasFunc: true, FuncStart: 0x1100, FuncSize: 0x10},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
