package symbolicate

import (
	"context"
	"slices"

	"tokay/internal/crash"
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
	files := newOpenFiles(ctx)
	files.nameCache = r.keptNames
	return &job{
		run:       r,
		openFiles: files,
		downloads: newDownloads(ctx, r, group),
		broken:    map[source]error{},
	}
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
			s, err := j.settle(request)
			if err != nil {
				return nil, err
			}
			searches[i] = s
		}
		j.report(pending, Progress{Stage: Reading})
		pending = nil
		for _, alike := range groupByFiles(searches) {
			ok := j.read(alike, only)
			if ok {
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
		if len(j.broken) != broken {
			continue
		}
		if isJIT(s.lib) { // No server has the code of one run.
			return s, nil
		}
		fetched := j.fetch(s.need())
		if !fetched {
			return s, nil
		}
	}
}

// groupByFiles gathers the searches that would read the same files.
func groupByFiles(searches []*search) [][]*search {
	sameSource := func(a, b *candidate) bool { return a.source == b.source }
	var groups [][]*search
	for _, s := range searches {
		i := slices.IndexFunc(groups, func(group []*search) bool {
			first := group[0]
			return slices.EqualFunc(first.files, s.files, sameSource) &&
				slices.EqualFunc(first.rivals, s.rivals, sameSource)
		})
		if i < 0 {
			i = len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], s)
	}
	return groups
}
