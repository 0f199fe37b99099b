package report

import (
	"strings"
	"testing"

	"tokay/internal/model/load"
	"tokay/model"
	"tokay/model/analysis"
)

func TestAFreezeMarksAForcedName(t *testing.T) {
	p, err := load.Read(t.Context(), strings.NewReader(callOfMinifiedScript), load.Options{})
	must(t, err)
	for isForced, want := range map[bool]string{false: "poll", true: "poll (forced)"} {
		scripts := &model.ScriptNames{Funcs: map[model.FuncID]model.ScriptFunc{}}
		for id, fn := range p.Funcs {
			if fn.Name == "t" {
				scripts.Funcs[model.FuncID(id)] = model.ScriptFunc{Name: "poll", Forced: isForced}
			}
		}
		analyzer := analysis.New(p, nil).WithNames(model.Names{Scripts: scripts})
		times := p.Threads[0].Samples.Time
		freeze := Freeze{Range: analysis.Range{Start: times[0], End: times[1] + 0.5}}
		must(t, freeze.findFunction(t.Context(), analyzer, 0))
		expect(t, "the function", freeze.Function, want)
	}
}
