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

var speedscopeUnits = map[model.WeightUnit]string{model.UnitMilliseconds: "milliseconds", model.UnitBytes: "bytes"}

// speedscopeNoSamples stands in for the threads if none has a sample, since speedscope needs a first profile.
const speedscopeNoSamples = `{"type":"sampled","name":"No samples","unit":"none",` +
	`"startValue":0,"endValue":0,"samples":[],"weights":[]}`

// speedscope is an export with a sampled profile for each thread, in order of time.
type speedscope struct {
	*job
	document
	tree   *analysis.Tree
	frames set[analysis.FuncID]
	calls  map[analysis.NodeID]speedscopeCall
}

type speedscopeCall struct {
	caller analysis.NodeID
	frame  int32
}

func (j *job) writeSpeedscope(ctx context.Context, w *bufio.Writer, view *analysis.View) error {
	s := &speedscope{job: j, tree: view.Tree(false), calls: map[analysis.NodeID]speedscopeCall{}}
	s.add(`{"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"Tokay","profiles":[`)
	inView := s.tree.Samples(analysis.Root)
	hasProfile := false
	for _, thread := range j.Threads {
		if err := ctx.Err(); err != nil {
			return err
		}
		leaves, weights := s.runsOf(thread, inView)
		if len(leaves) > 0 {
			s.addThread(&j.profile.Threads[thread], leaves, weights)
			hasProfile = true
		}
	}
	if !hasProfile {
		s.add(speedscopeNoSamples)
	}
	s.add(`],"shared":{"frames":`)
	var frames []object
	for _, id := range s.frames.rows {
		fn := view.Functions().At(id)
		frame := object{"name": j.funcName(fn)}
		setIfAny(frame, "file", cmp.Or(j.redact.File(fn.File), j.redact.LibName(fn.Library)))
		setIfAny(frame, "line", fn.Line)
		setIfAny(frame, "col", fn.Column)
		frames = append(frames, frame)
	}
	s.add(string(marshal(frames)) + "}}\n")
	return s.write(ctx, w, j.Progress)
}

// runsOf returns a thread's samples, with equal neighbours joined.
func (s *speedscope) runsOf(thread int, inView *analysis.SampleSet) (leaves []analysis.NodeID, weights []float64) {
	samples := s.Filters.Source.Of(&s.profile.Threads[thread])
	for row := range samples.Stack {
		sample, weight := analysis.Sample{Thread: thread, Row: row}, samples.WeightOf(row)
		if s.Filters.Source == analysis.NativeDeallocations {
			weight = -weight
		}
		if weight <= 0 || !inView.Has(sample) { // speedscope refuses a negative weight
			continue
		}
		leaf, _ := s.tree.NodeOf(sample)
		if last := len(leaves) - 1; last >= 0 && leaves[last] == leaf {
			weights[last] += weight
		} else if leaf != analysis.Root {
			leaves, weights = append(leaves, leaf), append(weights, weight)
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
	unit := cmp.Or(speedscopeUnits[s.tree.View().Unit()], "none")
	s.text = rawjson.AppendString(append(s.text, `{"type":"sampled","name":`...), name)
	s.add(`,"unit":"` + unit + `","startValue":0,"endValue":` + string(number(total)))
	s.add(`,"samples":`)
	s.array(len(leaves), func(dst []byte, row int) []byte {
		var frames []int32
		for id := leaves[row]; id != analysis.Root; id = s.calls[id].caller {
			frames = append(frames, s.calls[id].frame)
		}
		dst = append(dst, '[')
		for _, frame := range slices.Backward(frames) {
			dst = appendInt(rawjson.Separate(dst), frame)
		}
		return append(dst, ']')
	})
	s.add(`,"weights":`)
	s.array(len(weights), floats(weights, 0, rawjson.AppendNumber))
	s.add("}")
}
