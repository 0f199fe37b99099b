package symbolicate

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"tokay/internal/model/unwind"
	"tokay/model"
	"tokay/symbolicate/internal/object"
)

// Binaries supplies the files with which one reading of a recording unwinds its stacks. They come from the same
// search as names do, but a binary of another build is never among them, even if the user has chosen it.
//
// Open may be called from many goroutines. After Close, the value only remembers what was used.
type Binaries struct {
	search BinarySearch

	mutex   sync.Mutex
	choices map[model.LibKey]*binaryChoice
	opened  []*openBinary
	closed  bool
	err     error
}

// BinarySearch says where to look for binaries.
type BinarySearch struct {
	Context context.Context
	Session *Session
	Options Options
	// Request returns the request for a library, with the user's fix.
	Request func(*model.Lib) Request
}

// binaryChoice is what was found for one library.
type binaryChoice struct {
	// files are the binary and then its debug file, or nothing.
	files []source
	// refused are the return addresses that follow no call in the last binary that was tried.
	refused []model.Address
}

// NewBinaries returns binaries that are looked for when a stack first reaches them.
func NewBinaries(search BinarySearch) *Binaries {
	return &Binaries{search: search, choices: map[model.LibKey]*binaryChoice{}}
}

// Open returns a library's binary, or nil if none of its build is at hand.
func (b *Binaries) Open(lib *model.Lib) unwind.Binary {
	b.mutex.Lock()
	choice := b.choices[lib.Key()]
	b.mutex.Unlock()
	var err error
	if choice == nil {
		choice = &binaryChoice{}
		choice.files, err = b.search.filesFor(lib, nil)
	}
	binary := newOpenBinary(b.search.Context, choice)

	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.closed {
		_ = binary.close() // The reading was cancelled, so nobody wants its error.
		return nil
	}
	b.choices[lib.Key()] = choice
	b.err = cmp.Or(b.err, err)
	b.opened = append(b.opened, binary)
	if len(binary.images) == 0 {
		return nil
	}
	return binary
}

// Close releases the files. It fails if one of them changed while it was in use, or on a bug in Tokay.
func (b *Binaries) Close() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.closed = true
	for _, binary := range b.opened {
		b.err = cmp.Or(b.err, binary.close())
	}
	b.opened = nil
	return b.err
}

// Revise searches again for each library that was asked for, as after a change of the folders. Where no build ID
// was recorded, the stacks of the profile that was read are evidence too. If some library then gets other files,
// Revise returns the binaries for another reading. Otherwise it returns nil.
func (b *Binaries) Revise(search BinarySearch, profile *model.Profile) (*Binaries, error) {
	revised := NewBinaries(search)
	// What could be downloaded is in the cache by now.
	search.Options.Download = false
	search.Options.Servers = nil
	differs := false
	for key, used := range b.choices {
		lib := findLib(profile, key)
		if lib == nil {
			continue
		}
		files, err := search.filesFor(lib, used.refused)
		if err != nil {
			return nil, err
		}
		revised.choices[key] = &binaryChoice{files: files, refused: used.refused}
		differs = differs || !slices.Equal(files, used.files)
	}
	if !differs {
		return nil, nil
	}
	return revised, nil
}

// AddEvidence gives a profile that is not yet in use the return addresses that showed a file to be another build.
// No frame holds them, and without them the search for names would take that file.
func (b *Binaries) AddEvidence(profile *model.Profile) {
	for key, used := range b.choices {
		lib := findLib(profile, key)
		if lib != nil && len(used.files) == 0 && lib.Saved == nil && !moduleOf(lib).HasID() {
			lib.Addresses = append(lib.Addresses, used.refused...)
		}
	}
}

// findLib returns the library with a key, or nil.
func findLib(profile *model.Profile, key model.LibKey) *model.Lib {
	id := slices.IndexFunc(profile.Libs, func(lib model.Lib) bool { return lib.Key() == key })
	if id < 0 {
		return nil
	}
	return &profile.Libs[id]
}

// filesFor finds the files to unwind a library with. Some more addresses may add to the evidence.
func (b BinarySearch) filesFor(lib *model.Lib, more []model.Address) ([]source, error) {
	request := b.Request(lib)
	// An offset moves names. The kernel's record of the mappings needs none.
	request.Fix = Fix{File: request.Fix.File, Arch: request.Fix.Arch}
	// The first address lies in no code, so it is no evidence. Its kind makes servers send the binary too.
	described := *lib
	described.Addresses = slices.Concat([]model.Address{{Offset: 1 << 63, Space: model.FileOffset}}, lib.Addresses, more)
	request.Lib = &described

	found, err := b.settle(request)
	if err == nil && found.forcesOtherBuild() {
		request.Fix = Fix{}
		found, err = b.settle(request)
	}
	if err != nil {
		return nil, err
	}
	return found.unwindFiles(), nil
}

func (b BinarySearch) settle(request Request) (*search, error) {
	r := b.Session.newRun(b.Options, []Request{request})
	r.allowServers(b.Options)
	if r.client != nil {
		defer r.client.Close()
	}
	j := newJob(b.Context, r, []int{0})
	defer j.close()
	found, err := j.settle(0)
	return found, cmp.Or(err, j.internalError)
}

// forcesOtherBuild reports whether the user's choice is known not to be the file that ran.
// One that merely has no build ID may be.
func (s *search) forcesOtherBuild() bool {
	return s.status == Forced && (s.files[0].info.CodeID != "" || !s.module.HasID())
}

// unwindFiles returns the ELF binary and then the ELF files that describe it, or nothing without such a binary.
func (s *search) unwindFiles() []source {
	binary := s.binary()
	// Only unwinding can bring the return addresses that tell tied builds apart, so the first is tried.
	tied := filter(s.candidates, func(c *candidate) bool { return c.Verdict == Tied && c.info.HasCode })
	if s.status == Ambiguous && len(tied) > 0 {
		binary = tied[0]
	}
	if binary == nil || binary.info.Format != object.ELF {
		return nil
	}
	files := []source{binary.source}
	debugFiles := filter(s.candidates, func(c *candidate) bool {
		return c.build == binary.build && c.readable() && c.info.Format == object.ELF && !c.info.HasCode
	})
	if len(debugFiles) > 0 {
		files = append(files, debugFiles[0].source)
	}
	return files
}
