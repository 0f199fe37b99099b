package export

import (
	"bytes"
	"io"
	"math"
	"testing"

	"tokay/model/analysis"
	"tokay/model/gecko"
)

const forcedPath = "/builds/other/libxul.so"

func forced(t *testing.T) *sample {
	s := handMade(t)
	s.symbols[0].ForcedFile = forcedPath
	return s
}

func TestEveryFormatKeepsTheForcedMark(t *testing.T) {
	for _, info := range FormatInfos() {
		for _, remove := range []Removal{{}, RemoveAll()} {
			opts := Options{Format: info.Format, Remove: remove}
			lacks(t, bytes.ToLower(handMade(t).export(t, opts)), "forced match", "(forced)")

			text := forced(t).export(t, opts)
			if info.HoldsTree {
				holds(t, text, "outer_f(int) (forced)", "inlined (forced)")
				lacks(t, text, "pay (forced)")
			} else if open(t, text).Libs[0].Saved.ForcedFile == "" {
				t.Errorf("%s reopens without the mark", info.Format)
			}
		}
	}
}

func TestTheForcedMarkOutlivesAChainOfExports(t *testing.T) {
	raw := forced(t).reopen(t, Options{Format: Gecko})
	for name, s := range map[string]*sample{
		"gecko":                 raw,
		"gecko twice":           raw.reopen(t, Options{Format: Gecko}),
		"gecko, then processed": raw.reopen(t, Options{}),
		"gecko, named again":    forced(t).reopen(t, Options{Format: Gecko}).named().reopen(t, Options{}),
	} {
		if s.Libs[0].Saved == nil || s.Libs[0].Saved.ForcedFile != forcedPath || s.Libs[1].Saved != nil {
			t.Errorf("%s: the marks are %+v and %+v", name, s.Libs[0].Saved, s.Libs[1].Saved)
		}
		holds(t, s.export(t, Options{Format: Folded}), "outer_f(int) (forced)")
	}
}

func TestPrintedFoldedStacksHaveNoMark(t *testing.T) {
	s := forced(t)
	view, err := analysis.New(s.Profile, s.symbols).View(t.Context(), analysis.Query{})
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := WriteFolded(t.Context(), &out, view, false, 0); err != nil {
		t.Fatal(err)
	}
	holds(t, out.Bytes(), "(root);outer_10(int);inlined 1\n")
}

func TestRewriteWithoutARedactorRemovesNothing(t *testing.T) {
	s := handMade(t)
	var out bytes.Buffer
	edits := gecko.Edits{Profile: s.Profile, Threads: []int{0, 1}, Start: math.Inf(-1), End: math.Inf(1)}
	if err := gecko.Rewrite(t.Context(), &out, bytes.NewReader(s.source), edits); err != nil {
		t.Fatal(err)
	}
	sameLines(t, open(t, out.Bytes()).markers(), open(t, s.source).markers()...)
	if err := gecko.Rewrite(t.Context(), io.Discard, bytes.NewReader(s.source), gecko.Edits{}); err == nil {
		t.Error("edits without a profile are accepted")
	}
}
