package pprof

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"tokay/internal/model/importing"
	"tokay/internal/model/location"
	"tokay/model"
)

// frameTable turns each location into frames once.
type frameTable struct {
	builder *importing.Builder
	frames  map[*profile.Location][]model.FrameID // from the outermost call on
	libs    map[*profile.Mapping]model.LibID
	names   map[*profile.Function]string
}

func newFrameTable(b *importing.Builder) *frameTable {
	return &frameTable{
		builder: b,
		frames:  map[*profile.Location][]model.FrameID{},
		libs:    map[*profile.Mapping]model.LibID{},
		names:   map[*profile.Function]string{},
	}
}

func (t *frameTable) stackOf(sample *profile.Sample) (model.StackID, error) {
	stack := model.StackID(model.None)
	depth := 0
	for _, place := range slices.Backward(sample.Location) {
		frames, found := t.frames[place]
		if !found {
			frames = t.framesOf(place)
			t.frames[place] = frames
		}
		depth += len(frames)
		if depth > importing.MaxDepth {
			return model.None, importing.ErrTooDeep
		}
		for _, frame := range frames {
			stack = t.builder.Stack(stack, frame)
		}
	}
	// A few bytes can repeat a location with very many inlined calls, so that work is charged too.
	return stack, t.builder.Charge(depth)
}

func (t *frameTable) framesOf(place *profile.Location) []model.FrameID {
	category := importing.CategoryUser
	if place.Mapping != nil && strings.HasPrefix(place.Mapping.File, "[kernel") {
		category = importing.CategoryKernel
	}
	blank := importing.FrameIn(category)
	calls := t.callsAt(place)
	address, inBinary := addressOf(place)
	switch {
	case len(calls) == 0 && inBinary:
		return []model.FrameID{t.builder.AddressFrame(blank, t.libOf(place.Mapping), address)}
	case len(calls) == 0:
		return []model.FrameID{t.builder.UnnamedFrame(place.Address, category)}
	case inBinary && buildID(place.Mapping) != nil:
		// Only with an ID is it safe to let a binary replace the file's names. It may have been rebuilt since.
		named := model.Location{Address: address.Guess(), Calls: calls}
		return []model.FrameID{t.builder.NamedAddressFrame(blank, t.libOf(place.Mapping), address, named)}
	}
	frames := make([]model.FrameID, len(calls))
	for i, call := range calls {
		function := model.Func{Name: call.Name, Lib: t.libOf(place.Mapping), File: call.File, Line: call.Defined.Line}
		frames[i] = t.builder.NamedFrame(function, call.Line, category)
	}
	return frames
}

// callsAt returns a location's function, and then each call that is inlined there.
func (t *frameTable) callsAt(place *profile.Location) []model.Call {
	var calls []model.Call
	for _, line := range slices.Backward(place.Line) {
		name := t.nameOf(line.Function)
		if name == "" {
			continue
		}
		file := importing.Text(line.Function.Filename)
		calls = append(calls, model.Call{
			Name:    name,
			RawName: cmp.Or(importing.Text(line.Function.SystemName), name),
			File:    file,
			Line:    importing.LineNumber(line.Line),
			Defined: model.Definition{File: file, Line: importing.LineNumber(line.Function.StartLine)},
		})
	}
	return calls
}

// nameOf demangles, because many writers leave that to pprof.
func (t *frameTable) nameOf(function *profile.Function) string {
	name, found := t.names[function]
	if found {
		return name
	}
	name = importing.FunctionName(cmp.Or(function.Name, function.SystemName))
	t.names[function] = name
	return name
}

// addressOf reports false if no binary could name the location. pprof looks up each address as it is,
// since its writers step back from a return address themselves.
func addressOf(place *profile.Location) (model.Address, bool) {
	m := place.Mapping
	if m == nil || m.File == "" && m.BuildID == "" || place.Address < m.Start || place.Address >= m.Limit {
		return model.Address{}, false
	}
	if strings.HasPrefix(m.File, "[") { // The kernel and the vDSO were not mapped from files.
		return model.Address{Value: place.Address - m.Start}, true
	}
	return model.Address{Value: place.Address - m.Start, Offset: m.Offset, Space: model.FileOffset}, true
}

// buildID returns nil for what is not in hexadecimal, such as the ID that Go's linker makes up.
func buildID(m *profile.Mapping) []byte {
	const fewestBytes = 8
	id, err := hex.DecodeString(m.BuildID)
	if err != nil || len(id) < fewestBytes {
		return nil
	}
	return id
}

func (t *frameTable) libOf(m *profile.Mapping) model.LibID {
	id, found := t.libs[m]
	if found {
		return id
	}
	var lib model.Lib
	if m != nil {
		path := importing.Text(m.File)
		if strings.HasPrefix(path, importing.KernelPath) { // The name of its first symbol may follow.
			path = importing.KernelPath
		}
		lib = location.Lib(strings.TrimSuffix(path, " (deleted)"))
		lib.CodeID = hex.EncodeToString(buildID(m))
	}
	id = t.builder.Lib(lib)
	t.libs[m] = id
	return id
}
