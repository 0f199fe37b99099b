package pdb

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"

	"tokay/model"
	"tokay/symbolicate/internal/object"
)

// query is one address on its way to a name.
type query struct {
	at       sectionOffset
	location *model.Location
	// limits is where a public symbol must start to name this address: in the same piece
	// of the image, and behind any procedure that has ended.
	limits  extent
	claimed bool // by a module

	function  *function
	line      position
	lineSeen  bool
	firstLine position // of the function, or of the part of it that holds the address
	inlined   []inlinedCall
}

// queries are in the order of their section offsets.
type queries []*query

func (list queries) within(e extent) queries {
	from := sort.Search(len(list), func(i int) bool { return list[i].at >= e.start })
	list = list[from:]
	return list[:sort.Search(len(list), func(i int) bool { return list[i].at >= e.end })]
}

const noModule = -1

func (f *file) Lookup(ctx context.Context, addresses []uint64) (object.Answer, error) {
	answer := object.Answer{Locations: make([]model.Location, len(addresses)), Symbols: f.publics.count()}
	var all queries
	for i, address := range addresses {
		answer.Locations[i].Address = address
		if at := f.layout.sectionOffset(address); at != nowhere {
			all = append(all, &query{at: at, location: &answer.Locations[i], limits: f.layout.sectionOf(at)})
		}
	}
	byOffset := func(a, b *query) int { return cmp.Compare(a.at, b.at) }
	slices.SortFunc(all, byOffset)

	byModule := f.distribute(all)
	numbers := slices.Collect(maps.Keys(byModule))
	err := object.Parallel(ctx, len(numbers), func(i int) error {
		list := byModule[numbers[i]]
		slices.SortFunc(list, byOffset)
		m := f.readModule(numbers[i])
		m.resolve(list)
		for _, q := range list {
			if q.function != nil {
				f.describe(q, q.function.extent, m.calls(q))
			} else if name, reach := f.publics.find(q.at, q.limits); name != "" {
				f.describe(q, reach, []model.Call{f.linkerCall(name)})
			}
		}
		return nil
	})
	for _, q := range all {
		isBehindPublic := q.function == nil && q.location.HasFunc && q.location.Address != q.location.FuncStart
		if isBehindPublic {
			index, _ := slices.BinarySearch(addresses, q.location.Address)
			answer.SetNote(index, object.Note{EndIsGuessed: true})
		}
	}
	return answer, err
}

func (f *file) describe(q *query, function extent, calls []model.Call) {
	l := q.location
	l.FuncStart, l.FuncSize, l.HasFunc = f.layout.function(function)
	l.Calls = calls
}

// distribute finds the module that contributed the code at each section offset. Between the
// contributions lies padding, which has no name.
func (f *file) distribute(all queries) map[int]queries {
	const laterVersion = 0xeffe0000 + 20140516
	table := f.contributions()
	rowSize := 28
	if table.U32(0) == laterVersion {
		rowSize = 32
	}
	if len(table) < rowSize {
		return map[int]queries{noModule: all}
	}
	byModule := map[int]queries{}
	for row := range table.From(4).Rows(rowSize) {
		piece := extentOf(row.U16(0), row.U32(4), row.U32(8))
		module := int(row.U16(16))
		for _, q := range all.within(piece) {
			if q.claimed {
				break
			}
			q.claimed, q.limits = true, piece
			byModule[module] = append(byModule[module], q)
		}
	}
	return byModule
}
