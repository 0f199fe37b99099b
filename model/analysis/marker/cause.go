package marker

import (
	"cmp"
	"slices"

	"tokay/model"
)

// Cause returns the stack that was taken with a marker: its end's, or else its start's.
// A request is caused where it starts.
func (x *Index) Cause(m Marker) (model.Cause, bool) {
	causes := x.rowsOf(m.Thread).Causes
	rows := [...]int32{m.last, m.first}
	if x.Type(m) == networkType {
		slices.Reverse(rows[:])
	}
	for _, row := range rows {
		i, found := slices.BinarySearchFunc(causes, row, func(c model.Cause, row int32) int {
			return cmp.Compare(c.Row, row)
		})
		if found && causes[i].Stack != model.None {
			return causes[i], true
		}
	}
	return model.Cause{}, false
}

// CauseNames returns the functions of a marker's Cause, innermost first, inlined ones too.
// Scripts have their recorded names.
func (x *Index) CauseNames(m Marker, symbols model.Symbols) []string {
	return x.CauseFunctions(m, model.Names{Libs: symbols})
}

// CauseFunctions is CauseNames with the names of scripts too.
func (x *Index) CauseFunctions(m Marker, layer model.Names) []string {
	cause, ok := x.Cause(m)
	if !ok {
		return nil
	}
	var names []string
	p := x.profile
	for stack := cause.Stack; stack != model.None; stack = p.Stacks.Parent[stack] {
		frame := &p.Frames[p.Stacks.Frame[stack]]
		if frame.Lib == model.None {
			names = append(names, layer.Scripts.Func(p, frame.Func).Name)
			continue
		}
		location := layer.Libs.Locate(p, frame.Lib, frame.Address)
		if len(location.Calls) == 0 {
			names = append(names, location.Placeholder())
		}
		for _, call := range slices.Backward(location.Calls) {
			names = append(names, call.Name)
		}
	}
	return names
}
