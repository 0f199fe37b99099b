package symbolicate

import (
	"context"

	"tokay/symbolicate/internal/formats"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

// source is one slice of one file.
type source struct {
	path string
	info object.Info
}

// hasLayout reports whether the file opens as an object.Image.
func (s source) hasLayout() bool {
	return s.info.Format == object.ELF || s.info.Format == object.MachO || s.info.Format == object.PE
}

// shelf holds the files of one library while it is worked on, so that each is identified and
// opened once. It belongs to one goroutine.
type shelf struct {
	ctx        context.Context
	loader     locate.Loader
	identified map[string]identity
	images     map[source]object.Image
}

type identity struct {
	slices []object.Info
	err    error
}

func newShelf(ctx context.Context) *shelf {
	return &shelf{ctx: ctx, identified: map[string]identity{}, images: map[source]object.Image{}}
}

func (s *shelf) close() { s.loader.Close() }

func (s *shelf) identify(path string) ([]object.Info, error) {
	known, ok := s.identified[path]
	if !ok {
		known.slices, known.err = s.loader.Identify(s.ctx, path)
		s.identified[path] = known
	}
	return known.slices, known.err
}

// inspect calls look, under guard, with the layout and code of a file that hasLayout.
func (s *shelf) inspect(file source, look func(object.Image)) error {
	if s.images[file] == nil {
		data, err := s.loader.Load(s.ctx, file.path)
		if err != nil {
			return err
		}
		opened, err := formats.Open(file.info, object.Source{Path: file.path, Data: data})
		if err != nil {
			return err
		}
		s.images[file] = opened.(object.Image)
	}
	return object.Guard(func() error {
		look(s.images[file])
		return nil
	})
}

// lookup names addresses, which ascend and differ, from one file and those that it refers to.
func (s *shelf) lookup(file source, finder *locate.Finder, addresses []uint64) (answer object.Answer, err error) {
	loaded, err := finder.Source(s.ctx, file.path)
	if err != nil {
		return answer, err
	}
	opened, err := formats.Open(file.info, loaded)
	if err == nil {
		err = object.Guard(func() (err error) {
			answer, err = opened.Lookup(s.ctx, addresses)
			return err
		})
	}
	if changed := s.loader.Verify(s.ctx, file.path); changed != nil {
		return object.Answer{}, changed
	}
	return answer, err
}
