package symbolicate

import (
	"context"
	"slices"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

// job is the work on one library, for every request that names it.
type job struct {
	*run
	*openFiles
	*downloads

	// broken are the files that failed when they were read. A search treats them as
	// unreadable, so searching again finds the next best.
	broken map[source]error
	// discarded are the damaged downloads that were deleted from the cache.
	discarded []Candidate
	// internalError is the first panic that a reader of the library's files ran into.
	internalError error
}

func newJob(ctx context.Context, r *run, group []int) *job {
	return &job{run: r, openFiles: newOpenFiles(ctx), downloads: newDownloads(ctx, r, group), broken: map[source]error{}}
}

func (j *job) close() {
	j.skip()
	j.openFiles.close()
}

func (j *job) markBroken(file source, err error) {
	j.broken[file] = err
	j.noteFailure(file.path, err)
}

// noteFailure acts on the error of a file that could not be read. A download is deleted from the
// cache only if its content is proven to be damaged, so that it can be fetched again.
func (j *job) noteFailure(path string, err error) {
	j.notePanic(err)
	if !object.IsDamage(err) || j.ctx.Err() != nil {
		return
	}
	deleted := j.cache.Discard(path)
	if deleted {
		delete(j.identified, path)
		reason := err.Error() + ", so it was deleted from the cache"
		j.discarded = append(j.discarded, Candidate{Path: path, Verdict: Unreadable, Reason: reason})
	}
}

// notePanic keeps an error for the Result if it stands for a bug in Tokay.
func (j *job) notePanic(err error) {
	if j.internalError == nil && crash.Find(err) != nil {
		j.internalError = err
	}
}

// identify describes each slice of a file.
func (j *job) identify(path string) ([]object.Info, error) {
	infos, err := j.openFiles.identify(path)
	j.notePanic(err)
	return infos, err
}

// work searches for each request and reads the files that it settles on. With only, which
// are indexes into Lib.Addresses, the other addresses are left unnamed.
func (j *job) work(only []int32) ([]*search, error) {
	var done []*search
	for pending := j.group; len(pending) > 0; {
		j.report(pending, Progress{Stage: Searching})
		searches := make([]*search, len(pending))
		for i, request := range pending {
			var err error
			if searches[i], err = j.settle(request); err != nil {
				return nil, err
			}
		}
		j.report(pending, Progress{Stage: Reading})
		pending = nil
		for _, alike := range groupByFiles(searches) {
			if j.read(alike, only) {
				done = append(done, alike...)
				continue
			}
			for _, s := range alike {
				pending = append(pending, s.index)
			}
		}
		if err := j.ctx.Err(); err != nil {
			return nil, err
		}
	}
	return done, nil
}

// settle searches until no file turns out broken and no download brings a new one.
func (j *job) settle(request int) (*search, error) {
	for {
		broken := len(j.broken)
		s, err := j.newSearch(request)
		if err != nil {
			return nil, err
		}
		s.gather()
		s.choose()
		s.resolveAddresses()
		if err := j.ctx.Err(); err != nil {
			return nil, err
		}
		if len(j.broken) == broken && !j.fetch(s.need()) {
			return s, nil
		}
	}
}

func groupByFiles(searches []*search) [][]*search {
	var groups [][]*search
	for _, s := range searches {
		i := slices.IndexFunc(groups, func(group []*search) bool {
			return slices.EqualFunc(group[0].files, s.files, func(a, b *candidate) bool { return a.source == b.source })
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], s)
	}
	return groups
}

// read names the addresses of searches that settled on the same files, in one pass over
// each file. It returns false if one proved broken.
func (j *job) read(searches []*search, only []int32) bool {
	var addresses []uint64
	for _, s := range searches {
		addresses = s.appendWanted(addresses, only)
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)

	answer, ok := j.answer(searches[0], addresses)
	if !ok {
		return false
	}
	for _, s := range searches {
		s.symbols, s.problems = answer.Symbols, append(s.problems, answer.Problems...)
		s.locations = make([]model.Location, len(s.resolved))
		for i, wanted := range s.resolved {
			s.locations[i].Address = wanted.address
			if at, found := slices.BinarySearch(addresses, wanted.address); found && wanted.known && answer.Locations != nil {
				s.locations[i] = answer.Locations[at]
			}
		}
	}
	return true
}

// answer asks the richest file, and then the binary about what that left unnamed: only the
// binary knows its import stubs, and where functions start in code without debug information.
func (j *job) answer(s *search, addresses []uint64) (answer object.Answer, ok bool) {
	if len(s.files) == 0 {
		return answer, true
	}
	if answer, ok = j.ask(s, s.files[0], addresses); !ok || len(s.files) == 1 {
		return answer, ok
	}
	var gaps []int
	var unnamed []uint64
	for i := range answer.Locations {
		if len(answer.Locations[i].Calls) == 0 {
			gaps, unnamed = append(gaps, i), append(unnamed, addresses[i])
		}
	}
	if len(gaps) == 0 {
		return answer, true
	}
	rest, ok := j.ask(s, s.files[1], unnamed)
	for i, location := range rest.Locations {
		if len(location.Calls) > 0 || !answer.Locations[gaps[i]].HasFunc {
			answer.Locations[gaps[i]] = location
		}
	}
	return answer, ok
}

func (j *job) ask(s *search, file *candidate, addresses []uint64) (object.Answer, bool) {
	var answer object.Answer
	var err error
	if file.api != nil {
		answer, err = j.askAPI(*file.api, s.module, addresses)
	} else {
		finder := &locate.Finder{Places: &s.where, Loader: &j.loader, Download: j.fetchSupplement}
		if binary := s.binary(); binary != nil {
			finder.Binary = binary.path
		}
		answer, err = j.lookup(file.source, finder, addresses)
	}
	if err != nil {
		j.markBroken(file.source, err)
		return object.Answer{}, false
	}
	return answer, true
}
