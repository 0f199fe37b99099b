package export

import (
	"bufio"
	"cmp"
	"context"
	"slices"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/internal/rawjson"
)

// speedscopeNoSamples stands in for the threads if none has a sample, since speedscope needs a first profile.
const speedscopeNoSamples = `{"type":"sampled","name":"No samples","unit":"none",` +
	`"startValue":0,"endValue":0,"samples":[],"weights":[]}`

// speedscope is an export with a sampled profile for each thread, in order of time.
type speedscope struct {
	*job
	document
	tree   *analysis.Tree // of the threads that are being added
	frames set[analysis.FuncID]
	calls  map[analysis.NodeID]speedscopeCall
}

type speedscopeCall struct {
	caller analysis.NodeID
	frame  int32
}

// writeSpeedscope can hold threads of different units, since each has its own profile.
func (j *job) writeSpeedscope(ctx context.Context, w *bufio.Writer) error {
	s := &speedscope{job: j}
	s.add(`{"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"Tokay","profiles":[`)
	analyzer := j.newAnalyzer()
	for _, threads := range j.threadsByUnit() {
		view, err := j.viewOf(ctx, analyzer, threads)
		if err != nil {
			return err
		}
		err = s.addView(ctx, view, threads)
		if err != nil {
			return err
		}
	}
	if len(s.frames.rows) == 0 {
		s.add(speedscopeNoSamples)
	}
	s.add(`],"shared":{"frames":`)
	var frames []object
	for _, id := range s.frames.rows {
		fn := s.tree.View().Functions().At(id)
		frame := object{"name": j.funcName(fn)}
		setIfAny(frame, "file", cmp.Or(j.redact.File(fn.File), j.redact.LibName(fn.Library)))
		setIfAny(frame, "line", fn.Line)
		setIfAny(frame, "col", fn.Column)
		frames = append(frames, frame)
	}
	s.add(string(marshal(frames)) + "}}\n")
	return s.write(ctx, w, j.Progress)
}

// threadsByUnit sorts the chosen threads into groups that can share a view. There is at least one.
func (j *job) threadsByUnit() [][]int {
	var units set[model.WeightUnit]
	groups := [][]int{nil}
	for _, thread := range j.Threads {
		group := 0
		if samples := j.Filters.Source.Of(&j.profile.Threads[thread]); len(samples.Stack) > 0 {
			group = int(units.add(samples.Unit))
		}
		if group == len(groups) {
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], thread)
	}
	return groups
}

func (s *speedscope) addView(ctx context.Context, view *analysis.View, threads []int) error {
	s.tree = view.Tree(false)
	// The arrays of samples are encoded later, so each tree's calls are kept.
	s.calls = map[analysis.NodeID]speedscopeCall{}
	inView := s.tree.Samples(analysis.Root)
	for _, thread := range threads {
		if err := ctx.Err(); err != nil {
			return err
		}
		leaves, weights := s.runsOf(thread, inView)
		if len(leaves) > 0 {
			s.addThread(&s.profile.Threads[thread], leaves, weights)
		}
	}
	return nil
}

// runsOf returns a thread's samples with their milliseconds, or else their weights. Equal neighbours are joined.
func (s *speedscope) runsOf(thread int, inView *analysis.SampleSet) (leaves []analysis.NodeID, weights []float64) {
	for row := range s.Filters.Source.Of(&s.profile.Threads[thread]).Stack {
		sample := analysis.Sample{Thread: thread, Row: row}
		weight, ms := inView.Part(sample)
		if s.tree.View().Timed() {
			weight = ms
		}
		if weight <= 0 { // speedscope refuses a negative weight
			continue
		}
		leaf, _ := s.tree.NodeOf(sample)
		last := len(leaves) - 1
		if last >= 0 && leaves[last] == leaf {
			weights[last] += weight
		} else if leaf != analysis.Root {
			leaves = append(leaves, leaf)
			weights = append(weights, weight)
			s.addCalls(leaf)
		}
	}
	return leaves, weights
}

func (s *speedscope) addCalls(id analysis.NodeID) {
	for id != analysis.Root {
		if _, known := s.calls[id]; known {
			return
		}
		node := s.tree.Node(id)
		s.calls[id] = speedscopeCall{node.Parent, s.frames.add(node.Func)}
		id = node.Parent
	}
}

func (s *speedscope) addThread(t *model.Thread, leaves []analysis.NodeID, weights []float64) {
	var total float64
	for _, weight := range weights {
		total += weight
	}
	s.text = rawjson.Separate(s.text)
	process := s.redact.Name(cmp.Or(t.ProcessName, t.ProcessType))
	name := process + " " + s.redact.Name(t.PID) + ": " + s.redact.Name(t.Name)
	unit := "bytes"
	switch {
	case s.tree.View().Timed():
		unit = "milliseconds"
	case s.tree.View().Unit().IsCount():
		unit = "none"
	}
	s.text = rawjson.AppendString(append(s.text, `{"type":"sampled","name":`...), name)
	s.add(`,"unit":"` + unit + `","startValue":0,"endValue":` + string(number(total)))
	s.add(`,"samples":`)
	calls := s.calls
	s.array(len(leaves), func(dst []byte, row int) []byte {
		var frames []int32
		for id := leaves[row]; id != analysis.Root; id = calls[id].caller {
			frames = append(frames, calls[id].frame)
		}
		dst = append(dst, '[')
		for _, frame := range slices.Backward(frames) {
			dst = appendInt(rawjson.Separate(dst), frame)
		}
		return append(dst, ']')
	})
	s.add(`,"weights":`)
	s.array(len(weights), floats(weights, 0, rawjson.AppendTime))
	s.add("}")
}
