package export

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/internal/redact"
)

// WriteFolded writes "root;caller;leaf WEIGHT" for each stack of a view, cut to its first
// depth functions unless that is 0. Functions of one name, in two libraries or two scripts,
// share their lines, and a semicolon in a name becomes a colon. Unlike a Folded export,
// it does not mark forced names.
func WriteFolded(ctx context.Context, w io.Writer, view *analysis.View, inverted bool, depth int) error {
	return foldView(ctx, w, view, Options{Inverted: inverted}, depth)
}

// WriteFoldedShort is WriteFolded with each function's DisplayName.
func WriteFoldedShort(ctx context.Context, w io.Writer, view *analysis.View, inverted bool, depth int) error {
	return foldView(ctx, w, view, Options{Inverted: inverted, ShortNames: true}, depth)
}

func foldView(ctx context.Context, w io.Writer, view *analysis.View, options Options, depth int) error {
	j := &job{Options: options, omitsForcedMark: true}
	j.redact = redact.New(view.Analyzer().Profile(), Removal{})
	return j.fold(ctx, w, view, cmp.Or(depth, math.MaxInt))
}

func (j *job) writeFolded(ctx context.Context, w *bufio.Writer, view *analysis.View) error {
	return j.fold(ctx, w, view, math.MaxInt)
}

func (j *job) fold(ctx context.Context, w io.Writer, view *analysis.View, deepest int) error {
	type call struct{ caller, name int32 }
	var names set[string]
	var calls set[call]
	nameOf := once(func(fn analysis.FuncID) int32 {
		return names.add(strings.ReplaceAll(Printable(j.funcName(view.Functions().At(fn))), ";", ":"))
	})
	var weights []float64
	var path []int32 // the calls of the previous stack, most of which the next one shares
	var previous []analysis.FuncID
	err := view.Stacks(ctx, j.Inverted, func(stack []analysis.FuncID, weight float64) error {
		caller := int32(model.None)
		for depth, fn := range stack[:min(deepest, len(stack))] {
			if depth >= len(previous) || previous[depth] != fn {
				previous = append(previous[:depth], fn)
				path = append(path[:depth], calls.add(call{caller, nameOf(fn)}))
			}
			caller = path[depth]
		}
		weights = append(weights, make([]float64, len(calls.rows)-len(weights))...)
		if caller != model.None {
			weights[caller] += weight
		}
		return nil
	})
	if err != nil {
		return err
	}
	var line []string
	for leaf, weight := range weights {
		if weight == 0 {
			continue
		}
		line = line[:0]
		for at := int32(leaf); at != model.None; at = calls.rows[at].caller {
			line = append(line, names.rows[calls.rows[at].name])
		}
		slices.Reverse(line)
		text := strings.Join(line, ";") + " " + strconv.FormatFloat(weight, 'f', -1, 64) + "\n"
		if _, err := io.WriteString(w, text); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}
