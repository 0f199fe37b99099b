package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"tokay/model"
)

// A key names a part of a recording by what the file says of it. A table index cannot be stored,
// because the reader assigns it. The JSON names below are stored by users, and must never change.

// LibraryKey names a library by its build ID or, if it has none, by its name and path.
type LibraryKey struct {
	Name    string `json:"name"`
	BuildID string `json:"buildID,omitzero"`
	Path    string `json:"path,omitzero"`
}

func libraryKeyOf(p *model.Profile, id model.LibID) LibraryKey {
	if id == none {
		return LibraryKey{}
	}
	lib := &p.Libs[id]
	if lib.ID != "" {
		return LibraryKey{Name: lib.Name, BuildID: lib.ID}
	}
	return LibraryKey{Name: lib.Name, Path: lib.Path}
}

func (k LibraryKey) resolve(p *model.Profile) (model.LibID, error) {
	// Processes may know one build by several names, so the name only decides between equal IDs.
	sameBuild := model.LibID(none)
	for id := range model.LibID(len(p.Libs)) {
		if libraryKeyOf(p, id) == k {
			return id, nil
		}
		if k.BuildID != "" && p.Libs[id].ID == k.BuildID {
			sameBuild = id
		}
	}
	switch {
	case sameBuild != none:
		return sameBuild, nil
	case k.BuildID != "":
		return none, fmt.Errorf("the profile has no library %q with the ID %q", k.Name, k.BuildID)
	}
	return none, fmt.Errorf("the profile has no library %q", cmp.Or(k.Path, k.Name))
}

// FrameKey names a recorded frame. Symbols never change it.
type FrameKey struct {
	Library LibraryKey `json:"library,omitzero"`
	// Address is set for a frame that was recorded as an address. It is relative to the library.
	Address uint64 `json:"address,omitzero"`

	// These describe a function that the recording names itself. Line and Column are where it starts.
	Name     string `json:"name,omitzero"`
	File     string `json:"file,omitzero"`
	SourceID string `json:"sourceID,omitzero"`
	Line     int32  `json:"line,omitzero"`
	Column   int32  `json:"column,omitzero"`

	// Category is empty if the frame takes its caller's.
	Category string `json:"category,omitzero"`
}

func frameKeyOf(p *model.Profile, id model.FrameID) FrameKey {
	frame := &p.Frames[id]
	key := FrameKey{Library: libraryKeyOf(p, libOfFrame(p, id))}
	if frame.Category != none {
		key.Category = p.Categories[frame.Category].Name
	}
	if frame.Func == none {
		key.Address = p.Libs[frame.Lib].Addresses[frame.Address].Guess()
		return key
	}
	fn := &p.Funcs[frame.Func]
	key.Name = fn.Name
	key.File = fn.File
	key.SourceID = fn.SourceID
	key.Line, key.Column = fn.Line, fn.Column
	return key
}

// describe names the frame in a message.
func (k FrameKey) describe() string {
	if k.Name != "" {
		return fmt.Sprintf("%q", k.Name)
	}
	return fmt.Sprintf("%#x in %q", k.Address, k.Library.Name)
}

// withLibrariesOf returns keys whose libraries are spelled as a profile spells them, so that
// they can be compared with the keys of its frames.
func withLibrariesOf(p *model.Profile, keys []FrameKey) ([]FrameKey, error) {
	keys = slices.Clone(keys)
	spelling := map[LibraryKey]LibraryKey{{}: {}}
	for i := range keys {
		saved := keys[i].Library
		if _, ok := spelling[saved]; !ok {
			id, err := saved.resolve(p)
			if err != nil {
				return nil, err
			}
			spelling[saved] = libraryKeyOf(p, id)
		}
		keys[i].Library = spelling[saved]
	}
	return keys, nil
}

// resolveFrames returns every frame that has one of the keys. The result is not nil.
func resolveFrames(p *model.Profile, keys []FrameKey) ([]model.FrameID, error) {
	keys, err := withLibrariesOf(p, keys)
	if err != nil {
		return nil, err
	}
	found := make(map[FrameKey]bool, len(keys))
	for _, key := range keys {
		found[key] = false
	}
	frames := []model.FrameID{}
	for id := range model.FrameID(len(p.Frames)) {
		key := frameKeyOf(p, id)
		if _, ok := found[key]; ok {
			found[key] = true
			frames = append(frames, id)
		}
	}
	for _, key := range keys {
		if !found[key] {
			return nil, fmt.Errorf("the profile has no frame %s", key.describe())
		}
	}
	return frames, nil
}

// ThreadKey names a thread.
type ThreadKey struct {
	Name string `json:"name"`
	PID  string `json:"pid,omitzero"`
	TID  string `json:"tid,omitzero"`
	// Earlier counts the threads that had the same name and IDs before this one, since a system reuses IDs.
	Earlier int `json:"earlier,omitzero"`
}

// threadKeys returns the key of each of a profile's threads.
func threadKeys(p *model.Profile) []ThreadKey {
	byStart := make([]int, len(p.Threads))
	for index := range byStart {
		byStart[index] = index
	}
	slices.SortStableFunc(byStart, func(a, b int) int { return cmp.Compare(p.Threads[a].Start, p.Threads[b].Start) })
	keys := make([]ThreadKey, len(p.Threads))
	seen := map[ThreadKey]int{}
	for _, index := range byStart {
		thread := &p.Threads[index]
		key := ThreadKey{Name: thread.Name, PID: thread.PID, TID: thread.TID}
		keys[index] = key
		keys[index].Earlier = seen[key]
		seen[key]++
	}
	return keys
}

func resolveThreads(p *model.Profile, keys []ThreadKey) ([]int, error) {
	indexOf := map[ThreadKey]int{}
	for index, key := range threadKeys(p) {
		indexOf[key] = index
	}
	var threads []int
	for _, key := range keys {
		index, ok := indexOf[key]
		if !ok {
			return nil, fmt.Errorf("the profile has no thread %q with PID %q and TID %q", key.Name, key.PID, key.TID)
		}
		threads = append(threads, index)
	}
	return threads, nil
}
