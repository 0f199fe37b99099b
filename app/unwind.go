package app

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"tokay/internal/model/perfdata"
	"tokay/model"
	"tokay/symbolicate"
)

// maxUnwindings bounds how often a recording is read in one go. Without build IDs, only the stacks can show that
// a binary is another build, and the next reading may reach further libraries of which the same is true.
const maxUnwindings = 4

// holdsStackBytes reports whether a profile's stacks depend on the binaries that were at hand when it was read.
func holdsStackBytes(p *model.Profile) bool {
	return p.Meta.StackBytes > 0 && p.Meta.Format == perfdata.Format
}

// fixFinder returns the fix of a library. The profile is nil while it is being read.
type fixFinder func(*model.Profile, *model.Lib) symbolicate.Fix

// binarySearch says where the binaries of one input are looked for.
type binarySearch struct {
	session *symbolicate.Session
	options symbolicate.Options
	dir     string
	fixOf   fixFinder
}

// searchOfOptions searches where a Document with these options would at first.
func searchOfOptions(session *symbolicate.Session, input Input, options Options) binarySearch {
	saved := options.saved()
	fixOf := func(p *model.Profile, lib *model.Lib) symbolicate.Fix {
		alone := &model.Profile{Libs: []model.Lib{*lib}}
		fixes := []symbolicate.Fix{recallFix(&saved, cmp.Or(p, alone), lib)}
		applyNamedFixes(alone, options.Fixes, fixes)
		return fixes[0]
	}
	symbols := options.Symbols
	symbols.Paths = union(absolutePaths(symbols.Paths), saved.SymbolFolders)
	return binarySearch{session: session, options: symbols, dir: input.dir(), fixOf: fixOf}
}

func (b binarySearch) within(ctx context.Context, p *model.Profile) symbolicate.BinarySearch {
	request := func(lib *model.Lib) symbolicate.Request {
		return symbolicate.Request{Lib: lib, Fix: b.fixOf(p, lib), ProfileDir: b.dir}
	}
	return symbolicate.BinarySearch{Context: ctx, Session: b.session, Options: b.options, Request: request}
}

// decodeAndUnwind reads a profile with some binaries, and again if it shows that others are the right ones.
// A profile without stack bytes asks for no binary, and is read once.
func (s *source) decodeAndUnwind(
	ctx context.Context, options Options, search binarySearch, binaries *symbolicate.Binaries,
) (*model.Profile, error) {
	for reading := 1; ; reading++ {
		profile, err := s.decode(ctx, options, binaries)
		err = cmp.Or(err, binaries.Close())
		if err != nil {
			return nil, err
		}
		revised, err := binaries.Revise(search.within(ctx, profile), profile)
		if err != nil {
			return nil, err
		}
		if revised == nil || reading == maxUnwindings {
			binaries.AddEvidence(profile)
			s.binaries = binaries
			return profile, nil
		}
		binaries = revised
	}
}

// AwaitsUnwinding reports whether Options.UnwindLater has left the stacks without their callers.
func (d *Document) AwaitsUnwinding() bool {
	return holdsStackBytes(d.Profile) && d.source.binaries == nil && !d.options.NoSymbols
}

// Unwind reads the recording again if the present folders and fixes give other binaries to unwind its stacks with.
// Otherwise it returns nil. The new document has the same threads, samples and libraries, and has its names already.
// This one stays as it is. To put the new one in its place, call TakeOver and Start.
//
// Progress, unless nil, is told how much has been read.
func (d *Document) Unwind(ctx context.Context, progress func(done, total int64)) (*Document, error) {
	if !holdsStackBytes(d.Profile) {
		return nil, nil
	}
	search := d.binarySearch()
	// The new document keeps this search, which must therefore not refer to the old profile.
	withoutProfile := search.within(ctx, nil)
	binaries := symbolicate.NewBinaries(withoutProfile)
	var err error
	if d.source.binaries != nil {
		binaries, err = d.source.binaries.Revise(withoutProfile, d.Profile)
	}
	if binaries == nil {
		return nil, err
	}

	options := d.options
	options.Progress = progress
	options.NoSymbols = false
	options.UnwindLater = false
	source := d.source.share()
	profile, err := source.decodeAndUnwind(ctx, options, search, binaries)
	if err != nil {
		source.close()
		return nil, &FileError{d.Input.String(), err}
	}
	next := newDocument(source, profile, options)
	next.TakeOver(d)
	_, err = next.Wait(ctx)
	if err != nil {
		next.Close()
		return nil, err
	}
	return next, nil
}

// binarySearch searches where the document does now.
func (d *Document) binarySearch() binarySearch {
	snapshot := d.Snapshot()
	fixes := map[model.LibKey]symbolicate.Fix{}
	for id := range d.Profile.Libs {
		fixes[d.Profile.Libs[id].Key()] = snapshot.Libraries[id].Fix
	}
	return binarySearch{
		session: d.source.session,
		options: d.symbolOptions(snapshot.Folders, nil),
		dir:     d.Input.dir(),
		fixOf:   func(_ *model.Profile, lib *model.Lib) symbolicate.Fix { return fixes[lib.Key()] },
	}
}

// TakeOver gives a document that Unwind returned the folders, the fixes and the undo steps that the one
// it came from has now. It reports whether the folders or fixes have changed since Unwind took them.
func (d *Document) TakeOver(old *Document) (differs bool) {
	old.mu.Lock()
	defer old.mu.Unlock()
	d.change(func() {
		differs = !d.hasTakenOver || !slices.Equal(d.folders, old.folders)
		d.folders = old.folders
		d.allowed = old.allowed
		d.recalledFixes = old.recalledFixes
		d.firstFixes = old.firstFixes
		d.undo = outdated(old.undo)
		d.redo = outdated(old.redo)
		for id := range d.libs {
			lib := &d.libs[id]
			differs = differs || lib.Fix != old.libs[id].Fix || lib.download != old.libs[id].download
			lib.Fix = old.libs[id].Fix
			lib.download = old.libs[id].download
		}
		if differs {
			d.restart()
		}
		d.hasTakenOver = true
	})
	return differs
}

// outdated copies steps of undo without their results, which name the addresses of another profile.
func outdated(steps []edit) []edit {
	const noEpoch = -1
	var copies []edit
	for _, step := range steps {
		libs := maps.Clone(step.libs)
		for id, lib := range libs {
			libs[id] = Library{Fix: lib.Fix, download: lib.download}
		}
		copies = append(copies, edit{action: step.action, epoch: noEpoch, libs: libs})
	}
	return copies
}
