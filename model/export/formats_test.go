package export

import (
	"bytes"
	"io"
	"testing"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/model/analysis"
)

func TestEachFormatDoesWhatItsRowSays(t *testing.T) {
	s := handMade(t)
	for _, info := range FormatInfos() {
		plain := s.export(t, Options{Format: info.Format})
		filtered := s.export(t, Options{Format: info.Format, Filters: analysis.Query{NoInlines: true}})
		inverted := s.export(t, Options{Format: info.Format, Inverted: true})
		withoutSource := Write(t.Context(), io.Discard, s.Profile, s.symbols, Options{Format: info.Format})
		if info.HoldsTree == bytes.Equal(plain, filtered) {
			t.Errorf("%s: HoldsTree is wrongly %t", info.Format, info.HoldsTree)
		}
		if info.Inverts == bytes.Equal(plain, inverted) {
			t.Errorf("%s: Inverts is wrongly %t", info.Format, info.Inverts)
		}
		if info.NeedsSource == (withoutSource == nil) {
			t.Errorf("%s: NeedsSource is wrongly %t", info.Format, info.NeedsSource)
		}
		if info.Label == "" || info.Description == "" || info.Extension == "" || !info.Accepts(s.Profile) {
			t.Errorf("the row is incomplete: %+v", info)
		}
	}
}

func TestAPanicInAWorkerIsReturned(t *testing.T) {
	breakages := map[string]func(*model.Profile){
		"finding markers":  func(p *model.Profile) { p.Threads[0].Markers.Causes[0].Row = 1000 },
		"numbering frames": func(p *model.Profile) { p.Frames[0].Func = 1000 },
		"encoding a piece": func(p *model.Profile) { p.Threads[0].Samples.CPU = []float64{} },
	}
	for step, breakProfile := range breakages {
		s := handMade(t)
		breakProfile(s.Profile)
		err := Write(t.Context(), io.Discard, s.Profile, s.symbols, Options{})
		if crash.Find(err) == nil {
			t.Errorf("%s: got %v", step, err)
		}
	}
}
