package object

import (
	"context"

	"tokay/model"
	"tokay/symbolicate/internal/names"
)

// Answer completes what debug information says of some addresses with the table's symbols.
// Debug is as for Locate.
func (t *Table) Answer(ctx context.Context, addresses []uint64, debug []model.Location) (Answer, error) {
	described := make([]string, len(addresses))
	for i := range debug {
		if len(debug[i].Calls) > 0 {
			described[i] = debug[i].Calls[0].Name
		}
	}
	locations, err := t.Locate(ctx, addresses, debug)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Locations: locations, Symbols: t.Names()}
	var fromSymbols []*model.Location
	for i := range locations {
		switch {
		case len(locations[i].Calls) == 0:
		case described[i] == "":
			fromSymbols = append(fromSymbols, &locations[i])
		case described[i] != locations[i].Calls[0].Name:
			answer.SetNote(i, Note{InlinedName: described[i]})
		}
	}
	t.tellNamesakesApart(fromSymbols)
	return answer, nil
}

// Locate returns one Location for each address. Debug is nil, or what debug information says
// of each address, which Locate completes in place. Its FuncStart must be relative, its
// Address is ignored, and its outermost call may lack a name.
func (t *Table) Locate(ctx context.Context, addresses []uint64, debug []model.Location) ([]model.Location, error) {
	locations := debug
	if locations == nil {
		locations = make([]model.Location, len(addresses))
	}
	var cache names.Cache
	err := Parallel(ctx, len(addresses), func(i int) error {
		locations[i].Address = addresses[i]
		t.complete(&locations[i], &cache)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return locations, nil
}

func (t *Table) complete(l *model.Location, cache *names.Cache) {
	symbol, found := t.At(l.Address)
	if found && !l.HasFunc {
		l.HasFunc = true
		l.FuncStart = symbol.Address
		l.FuncSize = symbol.Size
	}
	if symbol.Name != "" && len(l.Calls) == 0 {
		l.Calls = make([]model.Call, 1)
	}
	if len(l.Calls) == 0 {
		return
	}
	outer := &l.Calls[0]
	if symbol.Name != "" && (outer.Name == "" || !names.Mangled(outer.RawName) && symbol.Address >= l.FuncStart) {
		if linked := cache.Call(symbol.Name); names.Improves(linked, *outer) {
			outer.Name, outer.RawName = linked.Name, linked.RawName
		}
	}
	if outer.Name == "" {
		l.Calls = nil
	}
}
