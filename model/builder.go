package model

import (
	"cmp"
	"slices"

	"tokay/internal/model/intern"
)

// Builder puts a Profile together. It is how the reader of a file format makes one:
//
//	b := model.NewBuilder()
//	function := b.Func(model.Func{Name: "main"})
//	frame := b.FuncFrame(model.BlankFrame(), function)
//	thread := model.NewThread("Main")
//	thread.Samples.Stack = []model.StackID{b.Stack(model.None, frame)}
//	thread.Samples.Time = []float64{0}
//	b.AddThread(thread)
//	profile, err := b.Finish()
//
// Lib, Func, Source, Stack and the methods for frames return the same index whenever they are given
// the same thing. A Builder is for one goroutine at a time.
type Builder struct {
	profile *Profile

	libs      map[LibKey]LibID
	funcs     map[Func]FuncID
	frames    map[Frame]FrameID
	stacks    map[stackKey]StackID
	addresses addressIndex
	namings   map[naming]int32
	sources   map[SourceKey]int32
}

type stackKey struct {
	parent StackID
	frame  FrameID
}

// NewBuilder returns a builder of an empty profile that has the standard categories.
func NewBuilder() *Builder {
	return &Builder{
		profile:   &Profile{Categories: completeCategories(slices.Clone(standardCategories))},
		libs:      map[LibKey]LibID{},
		funcs:     map[Func]FuncID{},
		frames:    map[Frame]FrameID{},
		stacks:    map[stackKey]StackID{},
		addresses: addressIndex{groups: map[addressKey]map[uint64]FrameID{}},
		namings:   map[naming]int32{},
		sources:   map[SourceKey]int32{},
	}
}

// Profile returns the unfinished profile, in which the caller sets what the Builder has no method
// for, such as Meta and Pages. A reader whose stacks are distinct already may also append to Stacks.
func (b *Builder) Profile() *Profile { return b.profile }

// Warn adds to the profile's warnings, unless this one is among them.
func (b *Builder) Warn(warning string) {
	if !slices.Contains(b.profile.Warnings, warning) {
		b.profile.Warnings = append(b.profile.Warnings, warning)
	}
}

// Lib returns a library's index. Each of its names and IDs comes from the first description that has it.
func (b *Builder) Lib(described Lib) LibID {
	id := intern.Index(b.libs, described.Key(), &b.profile.Libs, Lib{ID: described.ID})
	lib := &b.profile.Libs[id]
	lib.Name = cmp.Or(lib.Name, described.Name)
	lib.Path = cmp.Or(lib.Path, described.Path)
	lib.DebugName = cmp.Or(lib.DebugName, described.DebugName)
	lib.DebugPath = cmp.Or(lib.DebugPath, described.DebugPath)
	lib.CodeID = cmp.Or(lib.CodeID, described.CodeID)
	lib.Arch = cmp.Or(lib.Arch, described.Arch)
	lib.Mappings = append(lib.Mappings, described.Mappings...)
	return id
}

// Func returns a function's index. Only a Native function needs its Lib set. It is known by its
// name and library, since the file that comes with it may be that of an inlined call.
func (b *Builder) Func(function Func) FuncID {
	if function.Kind != Native {
		function.Lib = None
		return intern.Index(b.funcs, function, &b.profile.Funcs, function)
	}
	key := Func{Name: function.Name, Kind: Native, Lib: function.Lib}
	return intern.Index(b.funcs, key, &b.profile.Funcs, function)
}

// BlankFrame returns a frame that points at nothing and takes its caller's category.
// Set what is known of it, and pass it to FuncFrame, AddressFrame or NamedAddressFrame.
func BlankFrame() Frame { return Frame{Func: None, Lib: None, Category: None} }

// FuncFrame returns the index of a frame that runs a recorded function.
func (b *Builder) FuncFrame(frame Frame, function FuncID) FrameID {
	frame.Func = function
	frame.Lib = None
	return intern.Index(b.frames, frame, &b.profile.Frames, frame)
}

// Stack returns the index of the stack in which parent calls frame. A root's parent is None.
func (b *Builder) Stack(parent StackID, frame FrameID) StackID {
	stacks := &b.profile.Stacks
	id := intern.Index(b.stacks, stackKey{parent, frame}, &stacks.Frame, frame)
	if int(id) == len(stacks.Parent) {
		stacks.Parent = append(stacks.Parent, parent)
	}
	return id
}

// Finish fills in what the reader has left out, and returns the profile if Validate accepts it.
// The interval is then 1 ms, and the span is that of the data. The Builder must not be used again.
func (b *Builder) Finish() (*Profile, error) {
	p := b.profile
	if !(p.Meta.Interval > 0) {
		p.Meta.Interval = 1
	}
	statesSpan := p.Meta.Start < p.Meta.End
	if !statesSpan {
		p.Meta.Start, p.Meta.End = spanOfData(p)
	}
	err := p.Validate()
	if err != nil {
		return nil, err
	}
	if !statesSpan {
		p.widenSpanToSampleTimes()
	}
	for _, function := range p.Funcs {
		if function.Kind == Native {
			p.Libs[function.Lib].HasNamedFuncs = true
		}
	}
	for i := range p.Libs {
		if p.Libs[i].Saved != nil && p.Libs[i].Saved.saysNothing() {
			p.Libs[i].Saved = nil
		}
	}
	return p, nil
}
