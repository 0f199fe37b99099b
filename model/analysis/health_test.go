package analysis

import (
	"fmt"
	"testing"

	"tokay/model"
)

func TestHealth(t *testing.T) {
	p := sketch(
		"(root);0x7ffc;firefox!_start;xul!f",
		"(root);libc!__GI___clone3;xul!f",
		"(root);firefox!?;xul!f", // the file says that this is the entry point
		"(root);xul!f;xul!g",
		"(root);xul!?",
		"(root);driver!?;xul!f", // no file
		"(root);script",
	)
	a := New(p, nil)
	health := must(a.Health(t.Context(), Query{}, func(lib model.LibID, _ int32) Entry {
		return map[string]Entry{"firefox": IsEntry, "xul": NotEntry}[p.Libs[lib].Name]
	}))
	expect(t, "counts", fmt.Sprint(health.StackCounts, health.Threads), "{3 2 1} [{3 2 1}]")
	expect(t, "share", fmt.Sprint(health.Share()), "0.6 true")
	worst, next := health.Libs[0], health.Libs[1]
	expect(t, "libraries", []string{p.Libs[worst.Lib].Name, p.Libs[next.Lib].Name}, "[xul driver]")
	expect(t, "broken stacks", folded(viewOf(p, Query{EndsAt: worst.BrokenAt})), "(root);0x12 1, (root);f;g 1")
	expect(t, "unknown stacks", folded(viewOf(p, Query{EndsAt: next.UnknownAt})), "(root);0x10;f 1")
	expect(t, "by names alone", must(a.Health(t.Context(), Query{}, nil)).StackCounts, "{2 1 3}")
	expect(t, "without native frames", fmt.Sprint(must(a.Health(t.Context(), Query{Range: Range{6, 7}}, nil)).Share()), "0 false")
}
