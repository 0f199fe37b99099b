// Package diff compares two views: of two profiles, or of two ranges or threads of one.
// Functions are matched by name and library, so that two builds compare. Those that share a name are told apart
// by their files and their order there.
//
// The package reads views, changes none, and opens no file.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"tokay/internal/crash"
	"tokay/internal/model/match"
	"tokay/internal/model/samplesize"
	"tokay/model"
	"tokay/model/analysis"
)

// Scale says what a comparison's figures are.
type Scale uint8

// The scales.
const (
	// Absolute gives milliseconds, or bytes for allocations, so sampling intervals may differ.
	Absolute Scale = iota
	// Shares gives each side's figures as parts of its own total, from 0 to 1.
	Shares
)

// NoiseRule explains Change.Noise to the user.
const NoiseRule = "A count of n samples varies by about √n from run to run. A change is marked as noise " +
	"when it is no more than twice that variation, taken over both sides together."

// Change is one figure on both sides.
type Change struct {
	Before, After float64
	Noise         bool // sampling alone could have made the difference; see NoiseRule
}

// Delta returns the growth.
func (c Change) Delta() float64 { return c.After - c.Before }

// Percent returns the growth as a percentage of Before: infinite if that was nothing.
func (c Change) Percent() float64 {
	if c.Delta() == 0 {
		return 0
	}
	return 100 * c.Delta() / math.Abs(c.Before)
}

// Row is one function on both sides.
type Row struct {
	Function    *analysis.Function // as it is after, if it is there
	Category    model.CategoryID   // in the categories of Comparison.Profile
	Self, Total Change
}

// Comparison is the difference between two views.
type Comparison struct {
	// Unit is what the figures are in on the Absolute scale.
	Unit  model.WeightUnit
	Total Change
	// Rows lists the functions by the size of their change in self, and then in total. Those
	// that wait come last: when one thread works longer, every other thread waits longer.
	Rows     []Row
	Warnings []string

	sides             [2]side
	functions         []*analysis.Function // of the rows, by group
	forward, inverted func() *Tree
	labels            func() analysis.Labels
}

const before, after = 0, 1

type side struct {
	view     *analysis.View
	factor   float64 // from a size to a figure
	sample   float64 // the figure of an average sample
	list     []analysis.FuncWeights
	groupOf  []int32 // by FuncID; functions of one identity share a group
	category []model.CategoryID
}

// Compare matches two views, whose weights must both be times or both be sizes.
func Compare(ctx context.Context, from, to *analysis.View, scale Scale) (*Comparison, error) {
	c := &Comparison{Unit: unitOf(to), sides: [2]side{{view: from}, {view: to}}}
	if unit := unitOf(from); unit != c.Unit {
		return nil, fmt.Errorf("one side is weighed in %s and the other in %s", nameOf(unit), nameOf(c.Unit))
	}
	var group errgroup.Group
	for i := range c.sides {
		group.Go(crash.Catching(func() error { return c.sides[i].prepare(ctx, scale, c.Profile()) }))
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	c.Total = c.change([2]float64{c.sides[before].total(), c.sides[after].total()})
	if err := c.weighRows(ctx, c.matchFunctions()); err != nil {
		return nil, err
	}
	c.Warnings = append(oneSidedNames(&c.sides), oneSidedMaps(&c.sides)...)
	c.labels = sync.OnceValue(func() analysis.Labels { return analysis.NewLabels(c.functions) })
	c.forward = sync.OnceValue(func() *Tree { return newTree(c, false) })
	c.inverted = sync.OnceValue(func() *Tree { return newTree(c, true) })
	return c, nil
}

// Profile returns the later side's profile, whose categories the comparison uses.
func (c *Comparison) Profile() *model.Profile { return c.sides[after].view.Analyzer().Profile() }

// Labels tells apart the functions of Rows and of the trees. The first call is work for a worker.
func (c *Comparison) Labels() analysis.Labels { return c.labels() }

func unitOf(v *analysis.View) model.WeightUnit {
	if v.Unit() == model.UnitSamples {
		return model.UnitMilliseconds
	}
	return v.Unit()
}

func nameOf(unit model.WeightUnit) string {
	if unit == model.UnitMilliseconds {
		return "milliseconds"
	}
	return unit.String()
}

func (s *side) prepare(ctx context.Context, scale Scale, palette *model.Profile) (err error) {
	p := s.view.Analyzer().Profile()
	total := math.Abs(s.total())
	s.factor = 1
	if scale == Shares && total != 0 {
		s.factor = 1 / total
	}
	s.sample = s.factor * total / float64(max(1, s.view.Samples()))
	if p.Meta.NoTimes { // A row of such a file is the sum of many samples.
		s.sample = s.factor * samplesize.Of(p, s.view.Unit())
	}
	for _, category := range p.Categories {
		hasSameName := func(c model.Category) bool { return c.Name == category.Name }
		id := model.CategoryID(slices.IndexFunc(palette.Categories, hasSameName))
		if id == model.None {
			id = palette.DefaultCategory()
		}
		s.category = append(s.category, id)
	}
	s.list, err = s.view.FunctionList(ctx)
	return err
}

// sizes returns what is compared: the durations, or the weights if those are bytes.
func (s *side) sizes(w analysis.Weights) (self, total float64) {
	if s.view.Timed() {
		return w.SelfMs, w.TotalMs
	}
	return w.Self, w.Total
}

func (s *side) total() float64 {
	_, total := s.sizes(analysis.Weights{Total: s.view.Total(), TotalMs: s.view.TotalMs()})
	return total
}

// standIn makes one function of a library's unnamed ones, whose names are only addresses.
func (s *side) standIn(id analysis.FuncID) *analysis.Function {
	functions := s.view.Functions()
	return functions.At(functions.Folded(id))
}

// change turns both sides' sizes into figures, and applies NoiseRule.
func (c *Comparison) change(sizes [2]float64) Change {
	change := Change{Before: sizes[before] * c.sides[before].factor, After: sizes[after] * c.sides[after].factor}
	variance := math.Abs(change.Before)*c.sides[before].sample + math.Abs(change.After)*c.sides[after].sample
	change.Noise = math.Abs(change.Delta()) <= 2*math.Sqrt(variance)
	return change
}

// functionsToMatch leaves out the unnamed functions. The row that they are folded into stands for them.
func (s *side) functionsToMatch() match.Side {
	functions := s.view.Functions()
	listed := match.Side{Functions: make([]*analysis.Function, functions.Len())}
	for id := range analysis.FuncID(functions.Len()) {
		if functions.Folded(id) == id {
			listed.Functions[id] = functions.At(id)
		}
	}
	for _, fn := range s.list {
		listed.Sampled = append(listed.Sampled, int32(fn.Func))
	}
	return listed
}

// matchFunctions returns an empty row for each identity.
func (c *Comparison) matchFunctions() []Row {
	identities := match.Pair([2]match.Side{c.sides[before].functionsToMatch(), c.sides[after].functionsToMatch()})
	rows := make([]Row, 0, len(c.sides[after].list))
	indexOf := slices.Repeat([]int32{model.None}, len(identities[before])+len(identities[after]))
	for i := range c.sides {
		s := &c.sides[i]
		functions := s.view.Functions()
		s.groupOf = make([]int32, functions.Len())
		for _, fn := range s.list {
			identity := identities[i][functions.Folded(fn.Func)]
			if indexOf[identity] == model.None {
				indexOf[identity] = int32(len(rows))
				rows = append(rows, Row{})
			}
			s.groupOf[fn.Func] = indexOf[identity]
			row := &rows[indexOf[identity]]
			// A row is marked as forced if either side is.
			if row.Function == nil || !row.Function.Forced {
				row.Function = s.standIn(fn.Func)
			}
			row.Category = s.category[fn.Category]
		}
	}
	c.functions = make([]*analysis.Function, len(rows))
	for i := range rows {
		c.functions[i] = rows[i].Function
	}
	return rows
}

// weighRows tallies again rather than adding up the lists: where a side has several functions
// of one identity, such as a library's unnamed ones, a sample that holds two counts once.
func (c *Comparison) weighRows(ctx context.Context, rows []Row) error {
	var weights [2][]analysis.Weights
	var group errgroup.Group
	for i := range c.sides {
		group.Go(crash.Catching(func() (err error) {
			weights[i], err = c.sides[i].view.GroupWeights(ctx, c.sides[i].groupOf, len(rows))
			return err
		}))
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i := range rows {
		var self, total [2]float64
		for side := range c.sides {
			self[side], total[side] = c.sides[side].sizes(weights[side][i])
		}
		rows[i].Self = c.change(self)
		rows[i].Total = c.change(total)
	}
	c.Rows = c.sortedByChange(rows)
	return nil
}

// sortedByChange sorts indexes, which is several times quicker than a stable sort of the rows themselves.
func (c *Comparison) sortedByChange(rows []Row) []Row {
	order := make([]int32, len(rows))
	waits := make([]bool, len(rows))
	categories := c.Profile().Categories
	for i := range rows {
		order[i] = int32(i)
		waits[i] = categories[rows[i].Category].Idle()
	}
	slices.SortFunc(order, func(a, b int32) int {
		switch {
		case waits[a] == waits[b]:
			return cmp.Or(byChange(&rows[a], &rows[b]), cmp.Compare(a, b))
		case waits[a]:
			return 1
		}
		return -1
	})
	sorted := make([]Row, len(rows))
	for to, from := range order {
		sorted[to] = rows[from]
	}
	return sorted
}

func byChange(a, b *Row) int {
	return cmp.Or(
		cmp.Compare(math.Abs(b.Self.Delta()), math.Abs(a.Self.Delta())),
		cmp.Compare(math.Abs(b.Total.Delta()), math.Abs(a.Total.Delta())),
		cmp.Compare(b.Self.After, a.Self.After),
		cmp.Compare(b.Total.After, a.Total.After),
	)
}
