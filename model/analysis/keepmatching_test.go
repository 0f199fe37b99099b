package analysis

import (
	"math/rand/v2"
	"testing"
)

func weightsByPath(v *View) map[string]Weights {
	tree := v.Tree(false)
	weights := map[string]Weights{}
	for _, id := range allNodes(tree) {
		weights[spellPath(tree, id)] = tree.Node(id).Weights()
	}
	return weights
}

func TestASearchAsTheLastTransformKeepsTheSameSamples(t *testing.T) {
	searches := 0
	forSeeds(t, 600, func(t *testing.T, r *rand.Rand, o oracle) {
		a := New(o.Profile, o.symbols)
		asFilter, _ := randomQuery(t, r, a)
		if asFilter.Search == "" {
			return
		}
		searches++
		asTransform := asFilter
		asTransform.Search = ""
		asTransform.Transforms = append(asTransform.Transforms, NamedTransform(KeepMatching, asFilter.Search))
		sameMap(t, "tree", weightsByPath(must(a.View(t.Context(), asTransform))), weightsByPath(must(a.View(t.Context(), asFilter))))
	})
	if searches == 0 {
		t.Error("no query had a search")
	}
}
