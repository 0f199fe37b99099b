package analysis

import (
	"fmt"
	"slices"
	"strings"

	"tokay/model"
)

// This file is the oracle: every filter and transform over one plain list of calls per sample.

type plainFunc struct {
	name, file string
	lib        model.LibID
	kind       model.FuncKind
	relevant   bool
}

func (f plainFunc) String() string { return fmt.Sprintf("%s@%d%s", f.name, f.lib, f.file) }

func plainOf(fn *Function) plainFunc {
	plain := plainFunc{name: fn.Name, lib: fn.Lib, kind: fn.Kind, relevant: fn.relevantForJS}
	if fn.Kind == model.Script {
		plain.file = fn.File
	}
	return plain
}

type plainCall struct {
	plainFunc
	inlined  bool
	category model.CategoryID
	line     int32
}

type plainSample struct {
	Sample
	calls      []plainCall
	weight, ms float64
	category   model.CategoryID
}

// plainStep is a transform spelled out as the functions that the user saw.
type plainStep struct {
	kind     TransformKind
	path     []plainFunc // from the root of the tree that it was made in
	category model.CategoryID
	query    Query // for its frame filters
}

type oracle struct {
	*model.Profile
	symbols model.Symbols
}

func (o oracle) callsOf(stack model.StackID) []plainCall {
	var frames []model.Frame
	for ; stack != none; stack = o.Stacks.Parent[stack] {
		frames = append(frames, o.Frames[o.Stacks.Frame[stack]])
	}
	var calls []plainCall
	category := o.DefaultCategory()
	for _, frame := range slices.Backward(frames) {
		if frame.Category != none {
			category = frame.Category
		}
		if frame.Func != none {
			fn := o.Funcs[frame.Func]
			calls = append(calls, plainCall{plainFunc{fn.Name, fn.File, fn.Lib, fn.Kind, fn.RelevantForJS}, false, category, frame.Line})
			continue
		}
		location := o.symbols.Locate(o.Profile, frame.Lib, frame.Address)
		if len(location.Calls) == 0 {
			calls = append(calls, plainCall{plainFunc{name: location.Placeholder(), lib: frame.Lib, kind: model.Unnamed}, false, category, 0})
		}
		for level, call := range location.Calls {
			calls = append(calls, plainCall{plainFunc{name: call.Name, lib: frame.Lib, kind: model.Native}, level > 0, category, call.Line})
		}
	}
	return calls
}

func plainShows(q *Query, c plainCall) bool {
	jit := c.kind == model.Unnamed && c.lib == none
	hiddenBy := []bool{
		q.NoInlines && c.inlined,
		q.Library != nil && c.lib != *q.Library,
		q.Implementation == JSFrames && c.kind != model.Script && !c.relevant,
		q.Implementation == NativeFrames && (c.kind == model.Script || jit),
	}
	return !slices.Contains(hiddenBy, true)
}

func (o oracle) seenAs(q *Query, fn plainFunc) plainFunc {
	if q.FoldUnnamed && fn.kind == model.Unnamed {
		if fn.name = "unnamed frames"; fn.lib != none {
			fn.name += " in " + o.Libs[fn.lib].Name
		}
	}
	return fn
}

// see returns the calls that a query shows, and for each the indexes of those it stands for.
func (o oracle) see(q *Query, calls []plainCall) (seen []plainCall, indexes [][]int) {
	for i, call := range calls {
		if !plainShows(q, call) {
			continue
		}
		call.plainFunc = o.seenAs(q, call.plainFunc)
		if last := len(seen) - 1; q.FoldUnnamed && call.kind == model.Unnamed && last >= 0 && seen[last].plainFunc == call.plainFunc {
			indexes[last] = append(indexes[last], i)
			continue
		}
		seen, indexes = append(seen, call), append(indexes, []int{i})
	}
	return seen, indexes
}

func startsWith(calls []plainCall, path []plainFunc) bool {
	return len(calls) >= len(path) && slices.EqualFunc(calls[:len(path)], path, func(c plainCall, f plainFunc) bool { return c.plainFunc == f })
}

func (o oracle) applyPath(step *plainStep, calls []plainCall) []plainCall {
	seen, indexes := o.see(&step.query, calls)
	if step.kind == FocusInvertedSubtree {
		slices.Reverse(seen)
		slices.Reverse(indexes)
	}
	switch {
	case !startsWith(seen, step.path) && step.kind == MergeNode:
		return calls
	case !startsWith(seen, step.path):
		return nil
	}
	node := indexes[len(step.path)-1]
	switch step.kind {
	case FocusSubtree:
		return calls[node[0]:]
	case FocusInvertedSubtree:
		return calls[:node[0]+1]
	}
	for _, i := range slices.Backward(node) {
		calls = slices.Delete(calls, i, i+1)
	}
	return calls
}

func (o oracle) apply(step *plainStep, calls []plainCall) []plainCall {
	target := step.path[len(step.path)-1]
	is := func(c plainCall) bool { return o.seenAs(&step.query, c.plainFunc) == target }
	first := slices.IndexFunc(calls, is)
	switch step.kind {
	case FocusSubtree, FocusInvertedSubtree, MergeNode:
		return o.applyPath(step, calls)
	case FocusCategory:
		return slices.DeleteFunc(calls, func(c plainCall) bool { return c.category != step.category })
	case MergeFunction:
		return slices.DeleteFunc(calls, is)
	case FocusSelf:
		seen, indexes := o.see(&step.query, calls)
		if len(seen) == 0 || seen[len(seen)-1].plainFunc != target {
			return nil
		}
		innermost := slices.Max(indexes[len(seen)-1])
		return slices.DeleteFunc(calls[innermost:], func(c plainCall) bool { return is(c) && !plainShows(&step.query, c) })
	case CollapseLibrary:
		return o.collapseLibrary(step, calls)
	case CollapseRecursion, CollapseDirectRecursion:
		return collapsePlainRecursion(step, calls, is)
	}
	switch {
	case first < 0 && step.kind == FocusFunction, first >= 0 && step.kind == DropFunction:
		return nil
	case first < 0:
		return calls
	case step.kind == FocusFunction:
		return calls[first:]
	}
	return calls[:first+1]
}

func collapsePlainRecursion(step *plainStep, calls []plainCall, is func(plainCall) bool) (kept []plainCall) {
	outer := -1
	for _, call := range calls {
		switch {
		case is(call) && outer >= 0:
			kept = kept[:outer]
		case is(call):
			outer = len(kept)
		case step.kind == CollapseDirectRecursion && plainShows(&step.query, call):
			outer = -1
		}
		kept = append(kept, call)
	}
	return kept
}

func (o oracle) collapseLibrary(step *plainStep, calls []plainCall) (kept []plainCall) {
	target := step.path[len(step.path)-1]
	whole := plainFunc{name: target.file, file: target.file, lib: none, kind: model.Script}
	if target.lib != none {
		whole = plainFunc{name: o.Libs[target.lib].Name, lib: target.lib, kind: model.Native}
	}
	inRun := false
	for _, call := range calls {
		inside := call.lib == whole.lib && call.file == whole.file
		if inside {
			call.plainFunc = whole
		}
		if !inside || !inRun {
			kept = append(kept, call)
		}
		inRun = inside || inRun && !plainShows(&step.query, call)
	}
	return kept
}

func (o oracle) matchesSearch(search string, calls []plainCall) bool {
	for term := range strings.SplitSeq(strings.ToLower(search), ",") {
		if !slices.ContainsFunc(calls, func(c plainCall) bool {
			text := c.name + "," + c.file
			if c.lib != none {
				text += "," + o.Libs[c.lib].Name
			}
			return strings.Contains(strings.ToLower(text), strings.TrimSpace(term))
		}) {
			return false
		}
	}
	return true
}

func plainInTime(q *Query, time float64) bool {
	within := func(r Range) bool { return r.Start <= time && time < r.End }
	return (q.Range == Range{} || within(q.Range)) && (q.During == nil || slices.ContainsFunc(q.During, within))
}

func (o oracle) samples(q *Query, steps []plainStep) (samples []plainSample) {
	for thread := range o.Threads {
		table := &o.Threads[thread].Samples
		for row, stack := range table.Stack {
			if stack == none || !plainInTime(q, table.Time[row]) || len(q.Threads) > 0 && !slices.Contains(q.Threads, thread) {
				continue
			}
			calls := o.callsOf(stack)
			category := calls[len(calls)-1].category
			for i := range steps {
				calls = o.apply(&steps[i], calls)
			}
			calls, _ = o.see(q, calls)
			if len(calls) > 0 && o.matchesSearch(q.Search, calls) && (!q.NoIdle || !o.Categories[category].Idle()) {
				samples = append(samples, plainSample{Sample{thread, row}, calls, table.WeightOf(row), table.WeightOf(row) * o.Threads[thread].Sampling.Tick, category})
			}
		}
	}
	return samples
}

// paths returns the key of each node that a sample passes through, from the top row down.
func (s *plainSample) paths(inverted bool) (keys []string) {
	calls := slices.Clone(s.calls)
	if inverted {
		slices.Reverse(calls)
	}
	key := ""
	for _, call := range calls {
		key += ";" + call.String()
		keys = append(keys, key)
	}
	return keys
}

func (s *plainSample) addTo(sum *Weights, isSelf bool) {
	sum.Total += s.weight
	sum.TotalMs += s.ms
	if isSelf {
		sum.Self += s.weight
		sum.SelfMs += s.ms
	}
}

func plainTree(samples []plainSample, inverted bool) map[string]Weights {
	nodes := map[string]Weights{}
	for _, sample := range samples {
		keys := sample.paths(inverted)
		for depth, key := range keys {
			node := nodes[key]
			sample.addTo(&node, inverted && depth == 0 || !inverted && depth == len(keys)-1)
			nodes[key] = node
		}
	}
	return nodes
}

// plainTally counts each sample once for each key among its calls. An empty key is left out.
func plainTally(samples []plainSample, keyOf func(calls []plainCall, i int) string) map[string]Weights {
	sums := map[string]Weights{}
	for _, sample := range samples {
		counted := map[string]bool{"": true}
		for i := range slices.Backward(sample.calls) {
			if key := keyOf(sample.calls, i); !counted[key] {
				sum := sums[key]
				sample.addTo(&sum, i == len(sample.calls)-1)
				sums[key], counted[key] = sum, true
			}
		}
	}
	return sums
}
