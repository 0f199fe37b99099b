package symbolicate

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tokay/model"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/names"
	"tokay/symbolicate/internal/object"
)

// keepForLater notes in a Result what it needs to read its files again.
func (s *search) keepForLater(r *Result) {
	for _, file := range s.files {
		if file.api == nil {
			r.files = append(r.files, file.source)
		}
	}
	// The search's own function would keep the whole run, with its profiles, in memory.
	cache := s.job.cache
	r.where = s.where
	r.where.Cached = func(id string) []string {
		whole, _ := cache.Files(id)
		return whole
	}
}

func (r *Result) finder(files *openFiles) *locate.Finder {
	finder := &locate.Finder{Places: &r.where, Loader: &files.loader}
	if len(r.images) > 0 && r.images[0].info.HasCode {
		finder.Binary = r.images[0].path
	}
	return finder
}

// Describe names any addresses of the library from the files in use, and leaves out those that have no name.
// A slot is an address at which the loader puts a pointer, and is named as what it points to.
// Describe opens no connection.
func (r *Result) Describe(ctx context.Context, addresses, slots []uint64) (map[uint64]model.Location, error) {
	files := newOpenFiles(ctx)
	defer files.close()
	contents, err := r.readSlots(files, slots)
	if err != nil {
		return nil, err
	}
	unnamed := slices.Clone(addresses)
	for _, slot := range contents {
		if slot.Name == "" {
			unnamed = append(unnamed, slot.Target)
		}
	}
	slices.Sort(unnamed)
	named, err := r.nameAll(files, slices.Compact(unnamed))
	if err != nil {
		return nil, err
	}

	pointedAt := map[uint64]model.Location{}
	for address, slot := range contents {
		target, isNamed := named[slot.Target]
		if slot.Name != "" {
			call := model.Call{Name: names.Display(slot.Name), RawName: slot.Name}
			pointedAt[address] = model.Location{Calls: []model.Call{call}}
		} else if isNamed {
			pointedAt[address] = target
		}
	}
	maps.Copy(named, pointedAt)
	return named, nil
}

func (r *Result) readSlots(files *openFiles, slots []uint64) (contents map[uint64]object.Slot, err error) {
	if len(slots) == 0 || len(r.images) == 0 {
		return nil, nil
	}
	err = files.inspect(r.images[0], func(image object.Image) {
		if reader, ok := image.(object.SlotReader); ok {
			contents = reader.Slots(slots)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.images[0].path, locate.Cause(err))
	}
	return contents, nil
}

// nameAll asks each file in turn for the ascending addresses that have no name yet. Only the binary, for
// example, knows its PLT.
func (r *Result) nameAll(files *openFiles, unnamed []uint64) (map[uint64]model.Location, error) {
	named := map[uint64]model.Location{}
	for _, file := range r.files {
		if len(unnamed) == 0 {
			break
		}
		answer, err := files.lookup(file, r.finder(files), unnamed)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.path, locate.Cause(err))
		}
		dropPlaceholders(answer.Locations)
		unnamed = nil
		for _, location := range answer.Locations {
			if len(location.Calls) == 0 || answer.Notes[location.Address].EndIsGuessed {
				unnamed = append(unnamed, location.Address)
			} else {
				named[location.Address] = location
			}
		}
	}
	return named, nil
}
