package symbolicate

import (
	"cmp"
	"context"

	"tokay/symbolicate/internal/formats"
	"tokay/symbolicate/internal/kallsyms"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/namecache"
	"tokay/symbolicate/internal/object"
)

// source is one slice of one file.
type source struct {
	path string
	info object.Info
	// origin is the library's object.Source.Origin, which is no property of the file but changes all its answers.
	origin string
}

// open hands the loaded file to the reader of its format.
func (s source) open(loaded object.Source) (object.File, error) {
	loaded.Origin = s.origin
	return formats.Open(s.info, loaded)
}

// hasLayout reports whether the file opens as an object.Image.
func (s source) hasLayout() bool {
	switch s.info.Format {
	case object.ELF, object.MachO, object.PE, object.JITDump:
		return true
	}
	return false
}

// openFiles holds the files of one library while it is worked on, so that each is identified and
// opened once. It belongs to one goroutine.
type openFiles struct {
	ctx        context.Context
	loader     locate.Loader
	identified map[string]identity
	images     map[source]object.Image
	nameCache  namecache.Cache // keeps nothing unless it is set
}

type identity struct {
	slices []object.Info
	err    error
}

func newOpenFiles(ctx context.Context) *openFiles {
	return &openFiles{ctx: ctx, identified: map[string]identity{}, images: map[source]object.Image{}}
}

func (f *openFiles) close() { f.loader.Close() }

func (f *openFiles) identify(path string) ([]object.Info, error) {
	known, ok := f.identified[path]
	if !ok {
		known.slices, known.err = f.loader.Identify(f.ctx, path)
		f.identified[path] = known
	}
	return known.slices, known.err
}

// inspect calls look, under guard, with the layout and code of a file that hasLayout.
func (f *openFiles) inspect(file source, look func(object.Image)) error {
	if f.images[file] == nil {
		loaded, err := f.loader.Source(f.ctx, file.path)
		if err != nil {
			return err
		}
		opened, err := file.open(loaded)
		if err != nil {
			return err
		}
		f.images[file] = opened.(object.Image)
	}
	return object.Guard(func() error {
		look(f.images[file])
		return nil
	})
}

// openSymbolList reads a file whose format is object.Kallsyms.
func (f *openFiles) openSymbolList(file source) (*kallsyms.File, error) {
	loaded, err := f.loader.Source(f.ctx, file.path)
	if err != nil {
		return nil, err
	}
	opened, err := file.open(loaded)
	if err != nil {
		return nil, err
	}
	return opened.(*kallsyms.File), nil
}

// lookup names addresses, which ascend and differ, from one file and those that it refers to.
func (f *openFiles) lookup(file source, finder *locate.Finder, addresses []uint64) (object.Answer, error) {
	loaded, err := finder.Source(f.ctx, file.path)
	if err != nil {
		return object.Answer{}, err
	}
	loaded.Origin = file.origin // for the cache's key
	read := func(loaded object.Source, addresses []uint64) (answer object.Answer, err error) {
		err = f.readLoaded(file, loaded, func(opened object.File) (err error) {
			answer, err = opened.Lookup(f.ctx, addresses)
			return err
		})
		return answer, cmp.Or(err, f.ctx.Err())
	}
	return f.nameCache.Lookup(loaded, file.info, addresses, read)
}

// read calls use, under guard, with an open file. It fails if the file changes meanwhile.
func (f *openFiles) read(file source, finder *locate.Finder, use func(object.File) error) error {
	loaded, err := finder.Source(f.ctx, file.path)
	if err != nil {
		return err
	}
	return f.readLoaded(file, loaded, use)
}

func (f *openFiles) readLoaded(file source, loaded object.Source, use func(object.File) error) error {
	opened, err := file.open(loaded)
	if err == nil {
		err = object.Guard(func() error { return use(opened) })
	}
	changed := f.loader.Verify(f.ctx, file.path)
	return cmp.Or(changed, err)
}
