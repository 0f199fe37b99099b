package analysis

import (
	"strings"
	"sync"

	"tokay/model"
)

// FuncID is an index into Functions. It means nothing under other Symbols: keep an Anchor instead.
type FuncID int32

// Function is what a row of a tree or list stands for. A native one is its name, its library and
// where it is defined.
type Function struct {
	Name    string
	RawName string // as the symbol file spells it; empty if it did not come from one
	Kind    model.FuncKind
	Lib     model.LibID // None outside libraries
	Library string      // the name of Lib
	File    string      // a script's URL or a source path
	// Line and Column are where the function starts in File; 0 if unknown.
	Line, Column int32
	// Start is the relative address of a native function that has no debug information and may share
	// its name with another. It is 0 for any other function.
	Start uint64
	// Script is the URL of the script that ran, for a function of a script. File differs from it where a
	// source map applies. A function that several scripts hold has the first of them.
	Script string
	// Ignored is set if a source map's ignoreList covers File, which is then someone else's code.
	Ignored bool

	relevantForJS bool
	Folded        bool // stands for a run of unnamed frames
	collapsed     bool // stands for a whole library or script
	otherCode     bool
	Forced        bool // named from a file that the user chose against the evidence
}

// Unnamed reports whether Name is only a placeholder.
func (f *Function) Unnamed() bool { return f.Kind == model.Unnamed }

// ShortName returns the start of Name, without a native function's parameters and qualifiers.
func (f *Function) ShortName() string {
	name := f.Name
	closing := strings.LastIndexByte(name, ')')
	if f.Kind != model.Native || f.collapsed || closing < 0 || !onlyQualifiers(name[closing+1:]) {
		return name
	}
	depth := 0
	for at := closing; at > 0; at-- {
		switch name[at] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 {
			if strings.HasSuffix(name[:at], "operator") && at+1 == closing {
				return name
			}
			return name[:at]
		}
	}
	return name
}

func onlyQualifiers(text string) bool {
	for word := range strings.FieldsSeq(text) {
		switch strings.TrimRight(word, "&") {
		case "", "const", "volatile", "noexcept", "__ptr64":
		default:
			return false
		}
	}
	return true
}

// Functions lists every function of a profile under one Symbols value.
type Functions struct {
	profile  *model.Profile
	all      []*Function
	recorded *recordedFuncs
	// groups holds the functions outside libraries, and then those of each library.
	groups []placedGroup

	ownLibs func() []bool // by LibID + 1

	labelling sync.Once
	labels    Labels
}

type placedGroup struct {
	*funcGroup
	first FuncID
}

// Len returns the number of functions. Some may be in no sample.
func (t *Functions) Len() int { return len(t.all) }

// At returns a function, which the caller must not change.
func (t *Functions) At(id FuncID) *Function { return t.all[id] }

// appendChain appends a frame's function and then each call inlined there, outermost first.
func (t *Functions) appendChain(chain []FuncID, id model.FrameID) []FuncID {
	frame := &t.profile.Frames[id]
	if frame.Func != none {
		group := t.groupOf(t.profile.Funcs[frame.Func].Lib)
		return append(chain, group.first+t.recorded.index[frame.Func])
	}
	group := t.groupOf(frame.Lib)
	for _, fn := range group.chains.at(frame.Address) {
		chain = append(chain, group.first+fn)
	}
	return chain
}

func (t *Functions) groupOf(lib model.LibID) *placedGroup { return &t.groups[lib+1] }

// Folded returns the row that an unnamed function is folded into; any other stays itself.
func (t *Functions) Folded(id FuncID) FuncID {
	if fn := t.all[id]; fn.Unnamed() {
		return t.groupOf(fn.Lib).first + foldedIndex
	}
	return id
}

// whole returns the row that a function's library or script collapses into, or none.
func (t *Functions) whole(id FuncID) FuncID {
	fn := t.all[id]
	if fn.Lib != none {
		return t.groupOf(fn.Lib).first + wholeLibIndex
	}
	if script, ok := t.recorded.scripts[fn.File]; ok {
		return script
	}
	return none
}

func (a *Analyzer) newFunctions() *Functions {
	recorded := a.recorded.get(a.scripts, func() *recordedFuncs { return groupRecordedFuncs(a.profile, a.scripts) })
	t := &Functions{profile: a.profile, recorded: recorded}
	t.ownLibs = sync.OnceValue(t.findOwnLibs)
	groups := []*funcGroup{t.recorded.groups[0]}
	count := len(groups[0].funcs)
	for id := range a.profile.Libs {
		lib := model.LibID(id)
		names := a.symbols.Of(a.profile, lib)
		group := a.libFuncs[lib].get(names, func() *funcGroup {
			return t.recorded.groups[lib+1].withAddresses(a.profile, a.symbols, lib)
		})
		groups = append(groups, group)
		count += len(group.funcs)
	}
	t.all = make([]*Function, 0, count)
	for _, group := range groups {
		t.groups = append(t.groups, placedGroup{group, FuncID(len(t.all))})
		t.all = append(t.all, group.funcs...)
	}
	return t
}
