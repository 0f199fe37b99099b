package dwarf

import (
	"context"
	"math"
	"sort"

	"tokay/model"
	"tokay/symbolicate/internal/object"
)

// LookupRelative is Lookup for an image linked at base: the addresses and FuncStart are relative.
func (f *File) LookupRelative(ctx context.Context, base uint64, addresses []uint64) ([]model.Location, []string, error) {
	// Addresses that would wrap around must be left out, for the rest to ascend.
	linked := make([]uint64, sort.Search(len(addresses), func(i int) bool { return addresses[i] > math.MaxUint64-base }))
	for i := range linked {
		linked[i] = base + addresses[i]
	}
	locations, problems, err := f.Lookup(ctx, linked)
	if err != nil {
		return nil, nil, err
	}
	for i := range locations {
		if locations[i].HasFunc {
			locations[i].FuncStart -= base
		}
	}
	return append(locations, make([]model.Location, len(addresses)-len(linked))...), problems, nil
}

// Extents turns the frames of an image linked at base into nameless symbols.
func Extents(frames []Frame, base uint64) (extents []object.Symbol) {
	for _, frame := range frames {
		if frame.Start > base && frame.Size > 0 {
			extents = append(extents, object.Symbol{Address: frame.Start - base, Size: frame.Size})
		}
	}
	return extents
}
