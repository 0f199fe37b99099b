package analysis

import (
	"cmp"
	"slices"

	"tokay/model"
)

// SubcategoryWeight is the time spent in one subcategory.
type SubcategoryWeight struct {
	CategoryWeight
	Name string
}

// subcategory identifies one of a category's subcategories.
type subcategory struct {
	category model.CategoryID
	index    int16
}

// stackSubcategories returns each stack's index into the Subcategories of its category.
func stackSubcategories(p *model.Profile) []int16 {
	indexes := make([]int16, len(p.Stacks.Frame))
	for stack, id := range p.Stacks.Frame {
		frame := &p.Frames[id]
		parent := p.Stacks.Parent[stack]
		if frame.Category != none {
			indexes[stack] = frame.Subcategory
		} else if parent != none {
			indexes[stack] = indexes[parent]
		}
	}
	return indexes
}

// FunctionSamples returns the samples that make up a function's total, wherever it is called.
func (v *View) FunctionSamples(fn FuncID) *SampleSet {
	s := v.shape
	set := &SampleSet{view: v, tips: newBitset(len(s.tipRow))}
	is := make([]bool, s.functions.Len())
	is[fn] = true
	for _, row := range s.outermost(is) {
		set.tips.addRange(s.tipsUnder(row))
		set.total = set.total.plus(v.total(row))
	}
	return set
}

// Subcategories is like Categories, but splits each category further.
func (s *SampleSet) Subcategories() []SubcategoryWeight {
	v := s.view
	selected := v.shape.rows.selection
	indexes := v.analyzer.subcategories()
	sums := map[subcategory]amount{}
	for leaf, category := range selected.leafCategory {
		tip := v.tipOf[leaf]
		if tip != none && s.tips.has(tip) {
			key := subcategory{category, indexes[selected.leafStack(int32(leaf))]}
			sums[key] = sums[key].plus(v.load.at(int32(leaf)))
		}
	}
	return v.listSubcategories(sums)
}

// Tiers splits the total of a script's function by the subcategory of its own frame, heaviest first. That is
// where Firefox records what ran it: the interpreter or a tier of the JIT. In recursion the innermost call counts.
// The list is empty if no tier was recorded.
func (v *View) Tiers(fn FuncID) []SubcategoryWeight {
	s := v.shape
	if s.functions.At(fn).Kind != model.Script {
		return nil
	}
	hasTier := false
	sums, _ := sumByInnermost(v, func(row int32) (subcategory, bool) {
		if s.fn[row] != fn {
			return subcategory{}, false
		}
		key := subcategory{category: s.category(row)}
		if s.frame(row).Category != none {
			key.index = s.frame(row).Subcategory
		}
		hasTier = hasTier || key.index != 0
		return key, true
	})
	if !hasTier {
		return nil
	}
	return v.listSubcategories(sums)
}

func (v *View) listSubcategories(sums map[subcategory]amount) []SubcategoryWeight {
	var keys []subcategory
	for key, sum := range sums {
		if sum.count > 0 {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b subcategory) int {
		bySize := cmp.Compare(sums[b].size, sums[a].size)
		return cmp.Or(bySize, cmp.Compare(a.category, b.category), cmp.Compare(a.index, b.index))
	})
	var list []SubcategoryWeight
	for _, key := range keys {
		weight := CategoryWeight{key.category, v.weight(sums[key]), v.ms(sums[key])}
		name := v.analyzer.profile.Categories[key.category].Subcategories[key.index]
		list = append(list, SubcategoryWeight{weight, name})
	}
	return list
}
