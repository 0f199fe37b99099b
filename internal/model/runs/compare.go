package runs

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"tokay/internal/model/match"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
)

// Before and After index everything that has an entry for each side.
const (
	Before = iota
	After
)

// Comparison is the difference between two sets of runs. It never changes, and holds no profile.
type Comparison struct {
	// Unit is milliseconds or bytes. Scale says whether Rows and Tree are in that unit or are shares.
	Unit  model.WeightUnit
	Scale diff.Scale
	Runs  [2][]Run
	// Total compares the median totals, always in Unit.
	Total   Change
	Verdict Verdict
	// RunsNeeded estimates how many runs a side would settle a verdict of Unsure. It is 0 for any other.
	RunsNeeded int
	// Rows has the significant ones first. Within each part, functions that wait come last, and the others
	// go by the size of their change in self.
	Rows []Row
	// Markers has the significant ones first.
	Markers []MarkerRow
	Threads []Thread
	// Tree is empty unless the runs were summarised with their trees.
	Tree *Tree
	// Categories are those that Rows and Tree point into.
	Categories []model.Category
	Labels     analysis.Labels

	sides [2]*Side
}

// Run is one recording.
type Run struct {
	Name  string
	Total float64
	// StartTime is that of the profile's Meta.
	StartTime float64
}

// Row is one function on both sides.
type Row struct {
	// Function is as it is after, if it is there.
	Function    *analysis.Function
	Category    model.CategoryID
	Self, Total Change
	// Share is Self as a part of each run's total, whatever the scale. A machine's changing pace does not move it.
	Share Change

	// members is the function's index on each side, or None.
	members [2]int32
	// isInDoubt is the answer of the comparison's DoubtFunc.
	isInDoubt bool
}

// HasPartner reports whether both sides have sampled the function.
func (r *Row) HasPartner() bool {
	return r.members[Before] != model.None && r.members[After] != model.None
}

// DoubtFunc reports whether a function may have another name on the other side. Its figures would then
// show a change where there is none, so they get no bounds and are never significant.
type DoubtFunc func(function *analysis.Function, hasPartner bool) bool

// Compare judges two sides, each of which has at least one run. Both must be weighed in time or both in bytes.
func Compare(sides [2]*Side, scale diff.Scale, isInDoubt DoubtFunc) (*Comparison, error) {
	c := &Comparison{Scale: scale, sides: sides}
	c.Unit = cmp.Or(sides[Before].unit, sides[After].unit, model.UnitMilliseconds)
	if cmp.Or(sides[After].unit, c.Unit) != c.Unit {
		return nil, fmt.Errorf("one side is weighed in %s and the other in %s",
			unitWord(c.Unit), unitWord(sides[After].unit))
	}
	var totals [2][]float64
	var typical [2]typicalRun
	for i, side := range sides {
		totals[i] = side.totals()
		typical[i] = side.typicalRun()
		for _, each := range side.runs {
			c.Runs[i] = append(c.Runs[i], Run{Name: each.name, Total: each.total, StartTime: each.startTime})
		}
	}
	c.Total = judgeTotals(totals, typical)
	c.Verdict = verdictOf(c.Total)
	if c.Verdict == Unsure {
		c.RunsNeeded = runsNeeded(totals, c.Total)
	}
	if scale == diff.Shares {
		typical = [2]typicalRun{typical[Before].asShares(), typical[After].asShares()}
	}

	rowOf := c.matchFunctions()
	c.judgeRows(typical, rowOf)
	c.withholdDoubtful(isInDoubt)
	c.Tree = newTree(c, typical, rowOf)
	c.sortRows()
	c.Markers = compareMarkers(sides)
	c.Threads = listThreads(sides)
	return c, nil
}

// unitWord names a unit in a sentence.
func unitWord(unit model.WeightUnit) string {
	if unit.IsTime() {
		return "time"
	}
	return unit.String()
}

// OfOnePair returns the totals and the verdict for two single profiles. It has no rows.
func OfOnePair(times *diff.Comparison) *Comparison {
	return &Comparison{
		Unit:       times.Unit,
		Runs:       [2][]Run{{{Total: times.Total.Before}}, {{Total: times.Total.After}}},
		Total:      unboundedChange(times.Total.Before, times.Total.After),
		Verdict:    Unsure,
		RunsNeeded: AdvisedRuns,
	}
}

// matchFunctions makes a row for each pair of functions, and returns the row of each side's sampled functions.
func (c *Comparison) matchFunctions() (rowOf [2][]int32) {
	identities := match.Pair([2]match.Side{c.sides[Before].functionsToMatch(), c.sides[After].functionsToMatch()})
	byIdentity := map[int32]int32{}
	for side := range c.sides {
		rowOf[side] = make([]int32, len(identities[side]))
		for i, fn := range c.sides[side].functions {
			if !fn.isSampled() {
				continue
			}
			index, isKnown := byIdentity[identities[side][i]]
			if !isKnown {
				index = int32(len(c.Rows))
				byIdentity[identities[side][i]] = index
				c.Rows = append(c.Rows, Row{members: [2]int32{model.None, model.None}})
			}
			rowOf[side][i] = index
			row := &c.Rows[index]
			row.members[side] = int32(i)
			row.Category = c.categoryID(fn.category)
			// A row is marked as forced if either side is.
			if row.Function == nil || !row.Function.Forced {
				row.Function = fn.function
			}
		}
	}
	return rowOf
}

func (c *Comparison) categoryID(category model.Category) model.CategoryID {
	at := slices.IndexFunc(c.Categories, func(known model.Category) bool { return known.Name == category.Name })
	if at < 0 {
		at = len(c.Categories)
		c.Categories = append(c.Categories, category)
	}
	return model.CategoryID(at)
}

func (c *Comparison) judgeRows(typical [2]typicalRun, rowOf [2][]int32) {
	selves := make([][2]shares, len(c.Rows))
	totals := make([][2]shares, len(c.Rows))
	for side := range c.sides {
		for _, each := range c.sides[side].runs {
			if each.total == 0 {
				continue
			}
			for _, size := range each.sizes {
				row := rowOf[side][size.function]
				selves[row][side].add(size.self / each.total)
				totals[row][side].add(size.total / each.total)
			}
		}
	}
	for row, change := range judgeSizes(typical, selves, c.Total) {
		c.Rows[row].Self = change
	}
	for row, change := range judgeSizes(typical, totals, c.Total) {
		c.Rows[row].Total = change
	}
	for row, change := range judgeShares(typical, selves) {
		c.Rows[row].Share = change
	}
}

func (c *Comparison) withholdDoubtful(isInDoubt DoubtFunc) {
	for i := range c.Rows {
		row := &c.Rows[i]
		row.isInDoubt = isInDoubt(row.Function, row.HasPartner())
		if row.isInDoubt {
			row.Self = row.Self.unbounded()
			row.Total = row.Total.unbounded()
			row.Share = row.Share.unbounded()
		}
	}
}

// Waits reports whether a row's time is spent idle. When one thread works longer, every other waits longer.
func (c *Comparison) Waits(row *Row) bool { return c.Categories[row.Category].Idle() }

// sortRows also labels them, because labels number functions that look alike in the order of the rows.
func (c *Comparison) sortRows() {
	slices.SortFunc(c.Rows, func(a, b Row) int {
		return cmp.Or(
			trueFirst(a.Self.Significant(), b.Self.Significant()),
			trueFirst(!c.Waits(&a), !c.Waits(&b)),
			cmp.Compare(math.Abs(b.Self.Delta()), math.Abs(a.Self.Delta())),
			cmp.Compare(math.Abs(b.Total.Delta()), math.Abs(a.Total.Delta())),
			cmp.Compare(b.Self.After, a.Self.After),
			byName(a.Function, b.Function),
		)
	})
	functions := make([]*analysis.Function, len(c.Rows))
	for i := range c.Rows {
		functions[i] = c.Rows[i].Function
	}
	c.Labels = analysis.NewLabels(functions)
}

func byName(a, b *analysis.Function) int {
	return cmp.Or(
		cmp.Compare(a.Name, b.Name),
		cmp.Compare(a.Library, b.Library),
		cmp.Compare(a.File, b.File),
		cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.Start, b.Start),
	)
}

// RowOf returns the row of a function of Rows or Tree, or nil.
func (c *Comparison) RowOf(function *analysis.Function) *Row {
	at := slices.IndexFunc(c.Rows, func(row Row) bool { return row.Function == function })
	if at < 0 {
		return nil
	}
	return &c.Rows[at]
}

// InEachRun returns a function's figures as they were recorded, in Unit and in the order of Runs.
func (c *Comparison) InEachRun(row *Row) (self, total [2][]float64) {
	for side := range c.sides {
		for _, each := range c.sides[side].runs {
			size := each.sizeOf(row.members[side])
			self[side] = append(self[side], size.self)
			total[side] = append(total[side], size.total)
		}
	}
	return self, total
}

// Cause returns the working function whose own time changed most, of those that changed significantly.
// If the total changed, it must have gone the same way. Cause returns nil if there is none.
//
// Where the runs' pace varies so much that no time is significant, a significant Share still gives a cause.
func (c *Comparison) Cause() *Row {
	for i := range c.Rows {
		row := &c.Rows[i]
		if row.Self.Significant() && !c.Waits(row) && !c.goesAgainstTotal(row.Self) {
			return row
		}
	}
	return c.causeByShare()
}

// causeByShare considers only the largest change of share, because when one function grows, all others' shares shrink.
func (c *Comparison) causeByShare() *Row {
	// Of two functions, one's share shrinks by just what the other's grows. The earlier row changed more in time.
	const rounding = 1e-9
	var largest *Row
	for i := range c.Rows {
		row := &c.Rows[i]
		if largest == nil || math.Abs(row.Share.Delta()) > math.Abs(largest.Share.Delta())+rounding {
			largest = row
		}
	}
	if largest == nil || c.Verdict == Same {
		return nil
	}
	if !largest.Share.Significant() || c.Waits(largest) || c.goesAgainstTotal(largest.Share) {
		return nil
	}
	return largest
}

func (c *Comparison) goesAgainstTotal(change Change) bool {
	return c.Total.Significant() && change.Delta()*c.Total.Delta() < 0
}
