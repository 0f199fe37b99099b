package findings

import (
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
)

// call is one function in one frame of a stack.
type call struct {
	function analysis.FuncID
	// stack ends in the call's frame, and inline is the call's level in that frame.
	stack  model.StackID
	inline int32
	// leaf is the whole stack in which the call was seen.
	leaf model.StackID
}

// stackFacts is what the rules ask of a stack.
type stackFacts struct {
	// suspect ends in the frame that has the innermost function of the highest rank.
	suspect model.StackID
	rank    rank
	// traits are those of all the stack's functions together.
	traits traits
	known  bool
}

// frameFacts is the same for the functions of one frame.
type frameFacts struct {
	function analysis.FuncID
	inline   int32
	rank     rank
	traits   traits
	known    bool
}

// stackTable works out the facts of each stack when they are first needed, and keeps them.
type stackTable struct {
	profile   *model.Profile
	names     model.Names
	functions *analysis.Functions
	stacks    []stackFacts
	frames    []frameFacts
	// onlyLabels is set if the profile has neither libraries nor scripts, so that its labels are the program.
	onlyLabels bool
	// namesWait keeps the answers of endsInWait.
	namesWait map[analysis.FuncID]bool

	// These are scratch space.
	path  []model.StackID
	chain []analysis.FuncID
}

func newStackTable(analyzer *analysis.Analyzer, isFirefox bool) *stackTable {
	p := analyzer.Profile()
	isScript := func(fn model.Func) bool { return fn.Kind == model.Script }
	return &stackTable{
		namesWait:  map[analysis.FuncID]bool{},
		onlyLabels: !isFirefox && len(p.Libs) == 0 && !slices.ContainsFunc(p.Funcs, isScript),
		profile:    p,
		names:      analyzer.Names(),
		functions:  analyzer.Functions(),
		stacks:     make([]stackFacts, len(p.Stacks.Frame)),
		frames:     make([]frameFacts, len(p.Frames)),
	}
}

// facts accepts model.None, which has no traits and no suspect.
func (s *stackTable) facts(stack model.StackID) stackFacts {
	s.path = s.path[:0]
	for stack != model.None && !s.stacks[stack].known {
		s.path = append(s.path, stack)
		stack = s.profile.Stacks.Parent[stack]
	}
	facts := stackFacts{known: true}
	if stack != model.None {
		facts = s.stacks[stack]
	}
	for _, next := range slices.Backward(s.path) {
		frame := s.lastFrame(next)
		facts.traits |= frame.traits
		if frame.rank >= facts.rank {
			facts.rank = frame.rank
			facts.suspect = next
		}
		s.stacks[next] = facts
	}
	return facts
}

func (s *stackTable) lastFrame(stack model.StackID) *frameFacts {
	id := s.profile.Stacks.Frame[stack]
	facts := &s.frames[id]
	if facts.known {
		return facts
	}
	facts.known = true
	s.chain = s.functions.AppendFrame(s.chain[:0], id)
	for inline, function := range s.chain {
		described := s.functions.At(function)
		// Names such as "(root)" and "(idle)" are no functions.
		own := s.functions.IsOwn(function) || s.onlyLabels && !strings.HasPrefix(described.Name, "(")
		functionTraits := traitsOf(described, own)
		functionRank := rankOf(described, functionTraits, own)
		facts.traits |= functionTraits
		if functionRank >= facts.rank {
			facts.rank = functionRank
			facts.function = function
			facts.inline = int32(inline)
		}
	}
	return facts
}

// learnFrames takes over the frames that another table of the profile has seen.
func (s *stackTable) learnFrames(other *stackTable) {
	for id, frame := range other.frames {
		if frame.known {
			s.frames[id] = frame
		}
	}
}

// holdsAnyOf returns a test of whether one of some functions is on a stack. It looks at each frame of the tree once.
func (s *stackTable) holdsAnyOf(functions map[analysis.FuncID]bool) func(model.StackID) bool {
	answers := map[model.StackID]bool{model.None: false}
	isWanted := func(function analysis.FuncID) bool { return functions[function] }
	return func(stack model.StackID) bool {
		var path []model.StackID
		holds, isKnown := answers[stack]
		for !isKnown {
			path = append(path, stack)
			stack = s.profile.Stacks.Parent[stack]
			holds, isKnown = answers[stack]
		}
		for _, next := range slices.Backward(path) {
			s.chain = s.functions.AppendFrame(s.chain[:0], s.profile.Stacks.Frame[next])
			holds = holds || slices.ContainsFunc(s.chain, isWanted)
			answers[next] = holds
		}
		return holds
	}
}

// endsInWait reports whether the name of a stack's last function suggests that it blocks.
func (s *stackTable) endsInWait(stack model.StackID) bool {
	function := s.lastFrame(stack).function
	waits, known := s.namesWait[function]
	if !known {
		waits = containsAny(strings.ToLower(s.functions.At(function).ShortName()), blockingWords)
		s.namesWait[function] = waits
	}
	return waits
}

// callAt returns the call of the highest rank in the last frame of a stack that leaf starts with.
func (s *stackTable) callAt(stack, leaf model.StackID) call {
	frame := s.lastFrame(stack)
	return call{function: frame.function, stack: stack, inline: frame.inline, leaf: leaf}
}

// place returns what a call was executing. Its Line is 0 if that is unknown.
func (s *stackTable) place(c call) model.ScriptPlace {
	id := s.profile.Stacks.Frame[c.stack]
	frame := &s.profile.Frames[id]
	if frame.Func != model.None {
		return s.names.Scripts.Place(s.profile, id)
	}
	calls := s.names.Libs.Locate(s.profile, frame.Lib, frame.Address).Calls
	if int(c.inline) >= len(calls) {
		return model.ScriptPlace{}
	}
	return model.ScriptPlace{File: calls[c.inline].File, Line: calls[c.inline].Line}
}
