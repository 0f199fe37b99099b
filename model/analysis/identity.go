package analysis

import (
	"cmp"

	"tokay/internal/sourcefile"
	"tokay/model"
)

// identities works out which calls at one library's addresses are the same function.
//
// Calls are one function if they have the same name and definition. A call whose definition is unknown
// belongs to the only function of its name. If there are several, it stays apart from all of them.
type identities struct {
	all     []identity
	names   []namesakes
	byName  map[string]int32 // index into names
	byKey   map[identityKey]FuncID
	byStart map[uint64]FuncID // of the enclosing functions whose definitions are known
}

// identity is a name with a definition, which may be unknown.
type identity struct {
	name    int32
	defined model.Definition
	first   *model.Call // that had it
	kind    model.FuncKind
}

// identityKey has the file in the spelling of sourcefile.Key.
type identityKey struct {
	name    int32
	defined model.Definition
}

// namesakes sums up the identities of one name.
type namesakes struct {
	latest       FuncID // most calls have the same identity as the last of their name
	defined      FuncID // one whose definition is known
	definedCount int32
}

func newIdentities(addresses int) *identities {
	return &identities{
		byName:  make(map[string]int32, addresses),
		byKey:   map[identityKey]FuncID{},
		byStart: map[uint64]FuncID{},
	}
}

// appendChain appends the index into all of each of a location's calls, or of its placeholder.
func (x *identities) appendChain(chain []FuncID, location *model.Location) []FuncID {
	if len(location.Calls) == 0 {
		call := &model.Call{Name: location.Placeholder()}
		return append(chain, x.ofCall(call, model.Unnamed))
	}
	chain = append(chain, x.ofEnclosing(location))
	for depth := 1; depth < len(location.Calls); depth++ {
		chain = append(chain, x.ofCall(&location.Calls[depth], model.Native))
	}
	return chain
}

// ofEnclosing keeps one stretch of machine code together, whatever files its lines come from.
func (x *identities) ofEnclosing(location *model.Location) FuncID {
	call := &location.Calls[0]
	if !location.HasFunc {
		return x.ofCall(call, model.Native)
	}
	id, known := x.byStart[location.FuncStart]
	if known && x.all[id].first.Name == call.Name {
		return id
	}
	id = x.ofCall(call, model.Native)
	if x.all[id].isDefined() {
		x.byStart[location.FuncStart] = id
	}
	return id
}

// definitionOf falls back on the file of the call's own line. Unless that is a header or another
// included file, it is the one that defines the function.
func definitionOf(call *model.Call) model.Definition {
	if call.Defined == (model.Definition{}) && call.Line != 0 && sourcefile.IsCompiled(call.File) {
		return model.Definition{File: call.File}
	}
	return call.Defined
}

func (x *identities) ofCall(call *model.Call, kind model.FuncKind) FuncID {
	defined := definitionOf(call)
	name, isKnownName := x.byName[call.Name]
	if !isKnownName {
		name = int32(len(x.names))
		x.byName[call.Name] = name
		x.names = append(x.names, namesakes{})
		return x.add(identity{name, defined, call, kind})
	}
	latest := x.names[name].latest
	if x.all[latest].defined == defined {
		return latest
	}
	// Most names have one identity, so an identity enters byKey only when another call differs from it.
	x.byKey[keyOfIdentity(name, x.all[latest].defined)] = latest
	id, known := x.byKey[keyOfIdentity(name, defined)]
	if !known {
		return x.add(identity{name, defined, call, kind})
	}
	x.names[name].latest = id
	return id
}

func keyOfIdentity(name int32, defined model.Definition) identityKey {
	defined.File = sourcefile.Key(defined.File)
	return identityKey{name, defined}
}

func (x *identities) add(next identity) FuncID {
	id := FuncID(len(x.all))
	x.all = append(x.all, next)
	sum := &x.names[next.name]
	sum.latest = id
	if next.isDefined() {
		sum.defined = id
		sum.definedCount++
	}
	return id
}

// settle returns the identity of the function that an identity belongs to. Call it when all are known.
func (x *identities) settle(id FuncID) FuncID {
	if sum := &x.names[x.all[id].name]; sum.definedCount == 1 {
		return sum.defined
	}
	return id
}

// soleNamed returns the settled identity of the only function of a name, or none.
func (x *identities) soleNamed(name string) FuncID {
	index, known := x.byName[name]
	if !known || x.names[index].definedCount > 1 {
		return none
	}
	return x.settle(x.names[index].latest)
}

func (i *identity) isDefined() bool { return i.defined != model.Definition{} }

// function returns the identity as a Function that lacks its library.
func (i *identity) function() Function {
	return Function{
		Name:    i.first.Name,
		RawName: i.first.RawName,
		Kind:    i.kind,
		File:    cmp.Or(i.defined.File, i.first.File),
		Line:    i.defined.Line,
		Column:  i.defined.Column,
		Start:   i.defined.Start,
	}
}

// recordedIdentity is equal for the Funcs of a library that are one function. Without a line, a Func's
// file may be only that of a sampled line.
func recordedIdentity(fn model.Func) model.Func {
	key := model.Func{Name: fn.Name, Lib: fn.Lib, Line: fn.Line, Column: fn.Column}
	if fn.Line != 0 {
		key.File = sourcefile.Key(fn.File)
	}
	return key
}
