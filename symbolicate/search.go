package symbolicate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"tokay/model"
	"tokay/symbolicate/internal/formats"
	"tokay/symbolicate/internal/jit"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/server"
)

// search is the hunt for one request's files: gather lists the candidates, choose settles on
// a build, and the job reads it.
type search struct {
	job    *job
	index  int // of the request
	lib    *model.Lib
	fix    Fix
	module locate.Module
	arch   string // as recorded
	where  locate.Places

	candidates []*candidate
	seen       map[string][]*candidate // by path, both as found and without links

	status Status
	// files are those in use: the one that gives the names, and then the binary if it is another.
	files []*candidate
	// rivals are other files of the same build that may turn out to tell more.
	rivals   []*candidate
	resolved []resolvedAddress // of lib.Addresses

	locations []model.Location       // of lib.Addresses, once read
	notes     map[uint64]object.Note // on those locations, by address
	symbols   int
	problems  []string
}

// candidate is a Candidate while it is being judged. Its Verdict is empty until it is ruled out.
type candidate struct {
	Candidate
	source
	// build is equal among a binary and the files that describe it.
	build  string
	chosen bool // the user's fix names it
	// strays is set if most sampled addresses lie outside its code.
	strays bool
	// support says what ties the file to the recording, if that is neither an ID nor its code.
	support string
	api     *server.Server // if it is no file but a server to ask
	// failure says why the file is Unreadable.
	failure error
}

func (c *candidate) judge(verdict Verdict, reason string) { c.Verdict, c.Reason = verdict, reason }

func (c *candidate) readable() bool {
	return c.Verdict != Unreadable && c.Verdict != Absent && c.Verdict != Failed
}

var kinds = [...]string{
	object.NoSymbols: "no symbols", object.Exports: "exports only",
	object.SymbolTable: "symbol table", object.DebugInfo: "debug info",
}

func moduleOf(lib *model.Lib) locate.Module {
	return locate.Module{
		Name: lib.Name, DebugName: lib.DebugName, Path: lib.Path, DebugPath: lib.DebugPath,
		ID: jit.NormalID(strings.ToUpper(lib.ID)), CodeID: strings.ToLower(lib.CodeID),
	}
}

func (j *job) newSearch(index int) (*search, error) {
	request := j.requests[index]
	fix := request.Fix
	fix.File = absolute(fix.File)
	fix.Arch = formats.Arch(fix.Arch)
	s := &search{
		job:    j,
		index:  index,
		lib:    request.Lib,
		fix:    fix,
		module: moduleOf(request.Lib),
		arch:   formats.Arch(request.Lib.Arch),
		where:  j.localPlaces(request.ProfileDir),
		seen:   map[string][]*candidate{},
	}
	for _, path := range j.paths {
		index, err := j.catalog.Tree(j.ctx, path)
		if err != nil {
			return nil, err
		}
		s.where.Indexes = append(s.where.Indexes, index)
	}
	for _, folder := range s.where.Environment.SharedCacheFolders(s.module) {
		index, err := j.catalog.Folder(j.ctx, folder)
		if err != nil {
			return nil, err
		}
		s.where.SharedCaches = append(s.where.SharedCaches, index)
	}
	var err error
	if s.where.ProfileDir != "" {
		s.where.Profile, err = j.catalog.Folder(j.ctx, s.where.ProfileDir)
	}
	return s, err
}

// gather lists every file that has the library's ID or name, in the order of the search.
func (s *search) gather() {
	if s.fix.File != "" {
		s.addChosen()
	}
	s.addAll(s.where.Paths(s.module), s.module)
	s.addAll(s.where.InSymbolLists(s.job.ctx, s.module), s.module)
	if HasOnlyID(s.lib) {
		for _, other := range s.job.requests[s.index].ProfileLibs {
			s.addAll([]string{s.where.Local(other.DebugPath), s.where.Local(other.Path)}, s.module)
		}
	}
	givesDebugInfo := func(c *candidate) bool { return s.fits(c) && c.info.Detail == object.DebugInfo }
	if !slices.ContainsFunc(s.candidates, givesDebugInfo) {
		for _, index := range s.where.Indexes {
			s.addAll(index.FindPacked(s.job.ctx, s.module), s.module)
		}
	}
	s.addFromPerfCache()
	s.addAPIs()
}

// addFromPerfCache lists the files that perf saved, except those that are at hand anyway.
func (s *search) addFromPerfCache() {
	for _, path := range s.where.Environment.InPerfCache(s.module) {
		infos, _ := s.job.identify(path)
		isCopy := func(c *candidate) bool { return c.readable() && slices.Contains(infos, c.info) }
		if !slices.ContainsFunc(s.candidates, isCopy) {
			s.addAll([]string{path}, s.module)
		}
	}
}

func (s *search) fits(c *candidate) bool { return c.readable() && s.module.Fits(c.info) }

// chosenPaths expands the user's fix. Of a folder or an archive that means the library's
// files or, if none is recognised, all that it holds.
func (s *search) chosenPaths() []string {
	itself := []string{s.fix.File}
	if _, err := s.job.identify(s.fix.File); err == nil {
		return itself
	}
	// Not the session's catalog: the user may be choosing it again because it changed.
	index, err := new(locate.Catalog).Tree(s.job.ctx, s.fix.File)
	if err != nil {
		return itself
	}
	paths := index.Find(s.module)
	if len(paths) == 0 {
		paths = index.SymbolFiles(s.job.ctx)
	}
	if len(paths) == 0 {
		return itself
	}
	s.where.Indexes = append(s.where.Indexes, index)
	return paths
}

func (s *search) addChosen() {
	for _, path := range s.chosenPaths() {
		for _, c := range s.add(s.chosenModule(path)) {
			c.chosen = true
		}
	}
	if !slices.ContainsFunc(s.candidates, (*candidate).readable) {
		s.problems = append(s.problems, fmt.Sprintf("The chosen file %s was not used: %s.",
			s.fix.File, s.candidates[0].Reason))
	}
}

// addAll lists those of the paths that hold a file of the module, by ID or by name.
func (s *search) addAll(paths []string, m locate.Module) {
	for _, path := range paths {
		if path == "" {
			continue
		}
		infos, err := s.job.identify(path)
		relevant := slices.ContainsFunc(infos, func(info object.Info) bool {
			return m.Fits(info) || m.Names(path, info)
		})
		if relevant || err != nil && !locate.IsAbsent(err) && m.Names(path, object.Info{}) {
			s.add(path)
		}
	}
}

// add lists each slice of a file, unless they are listed already, and returns them.
func (s *search) add(path string) []*candidate {
	if known, ok := s.seen[path]; ok {
		return known
	}
	key := locate.Real(path)
	if known, ok := s.seen[key]; ok {
		s.seen[path] = known
		return known
	}
	infos, err := s.job.identify(path)
	first := len(s.candidates)
	if err != nil {
		s.candidates = append(s.candidates, unusable(path, err))
		s.job.noteFailure(path, err)
	}
	for _, info := range infos {
		c := s.addSlice(source{path: path, info: info, origin: s.module.KernelOrigin()})
		if len(infos) > 1 {
			c.Container = path
		}
	}
	s.seen[key] = slices.Clone(s.candidates[first:])
	s.seen[path] = s.seen[key]
	return s.seen[key]
}

var errNoFile = errors.New("there is no such file")

func unusable(path string, err error) *candidate {
	c := &candidate{Candidate: Candidate{Path: path, Verdict: Unreadable, Reason: locate.Cause(err).Error()}}
	c.failure = err
	if errors.Is(err, fs.ErrNotExist) {
		c.judge(Absent, errNoFile.Error())
	}
	return c
}

func (s *search) addSlice(file source) *candidate {
	info := file.info
	c := &candidate{
		Candidate: Candidate{
			Path:   file.path,
			Format: string(info.Format),
			ID:     info.ID,
			Arch:   info.Arch,
			Kind:   kinds[info.Detail],
		},
		source: file,
		build:  cmp.Or(info.ID, fmt.Sprint(file.path, "#", info.Slice)),
	}
	if err := s.job.broken[file]; err != nil {
		c.judge(Unreadable, locate.Cause(err).Error())
		c.failure = err
	}
	s.candidates = append(s.candidates, c)
	return c
}

// markABIs notes the archives that hold the library for several architectures.
func (s *search) markABIs() {
	archs := map[string]map[string]bool{}
	members := map[*candidate]string{}
	for _, c := range s.candidates {
		if archive, member := locate.SplitMember(c.Path); member != "" && c.Container == "" && c.info.HasCode {
			if archs[archive] == nil {
				archs[archive] = map[string]bool{}
			}
			archs[archive][c.Arch], members[c] = true, archive
		}
	}
	for c, archive := range members {
		if len(archs[archive]) > 1 {
			c.Container = archive
		}
	}
}

// binary returns the file in use that holds the code, or nil.
func (s *search) binary() *candidate {
	if i := slices.IndexFunc(s.files, func(c *candidate) bool { return c.info.HasCode }); i >= 0 {
		return s.files[i]
	}
	return nil
}

// images returns the files in use that know the binary's layout, the binary first.
func (s *search) images() []source {
	var images []source
	for _, c := range slices.Backward(s.files) {
		if c.hasLayout() {
			images = append(images, c.source)
		}
	}
	return images
}
