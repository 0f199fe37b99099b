package app

import (
	"slices"

	"tokay/model"
	"tokay/model/export"
	"tokay/symbolicate"
)

// libraryPool joins the libraries of many profiles, so that the memory a batch needs grows
// with the distinct addresses and not with the profiles.
type libraryPool struct {
	libs  []*pooledLib
	byKey map[poolKey]*pooledLib
}

// poolKey is all that a library's names depend on, besides its addresses.
type poolKey struct {
	id, codeID, arch     string
	name, path           string
	debugName, debugPath string
	fix                  symbolicate.Fix
	dir                  string
}

type pooledLib struct {
	lib   model.Lib
	key   poolKey
	index map[model.Address]int32 // into lib.Addresses; nil until they differ between profiles
	names *model.LibNames
	// others has the paths of the profile's libraries, if this one has only an ID.
	others []model.Lib
}

// add returns the pooled library for each of a profile's sampled ones.
func (p *libraryPool) add(profile *model.Profile, fixes []symbolicate.Fix, dir string) []*pooledLib {
	if p.byKey == nil {
		p.byKey = map[poolKey]*pooledLib{}
	}
	pooled := make([]*pooledLib, len(profile.Libs))
	for id := range profile.Libs {
		lib := &profile.Libs[id]
		if len(lib.Addresses) == 0 {
			continue
		}
		key := poolKey{lib.ID, lib.CodeID, lib.Arch, lib.Name, lib.Path, lib.DebugName, lib.DebugPath, fixes[id], dir}
		// Without an ID each profile's own addresses are the evidence for its file, and saved
		// names and borrowed paths are a profile's own too. The symbolicator still reads the file once.
		joinable := lib.ID != "" && lib.Saved == nil && !symbolicate.HasOnlyID(lib)
		if known := p.byKey[key]; known != nil && joinable {
			known.join(lib.Addresses)
			pooled[id] = known
			continue
		}
		pooled[id] = &pooledLib{lib: *lib, key: key}
		if symbolicate.HasOnlyID(lib) {
			pooled[id].others = pathsOnly(profile.Libs)
		}
		p.libs = append(p.libs, pooled[id])
		if joinable {
			p.byKey[key] = pooled[id]
		}
	}
	return pooled
}

// pathsOnly lets go of the libraries' addresses.
func pathsOnly(libs []model.Lib) []model.Lib {
	bare := make([]model.Lib, len(libs))
	for i, lib := range libs {
		bare[i] = model.Lib{Path: lib.Path, DebugPath: lib.DebugPath}
	}
	return bare
}

func (l *pooledLib) join(addresses []model.Address) {
	if l.startsWith(addresses) {
		return
	}
	if l.index == nil {
		l.lib.Addresses = slices.Clone(l.lib.Addresses)
		l.index = make(map[model.Address]int32, len(l.lib.Addresses))
		for i, address := range l.lib.Addresses {
			l.index[address] = int32(i)
		}
	}
	for _, address := range addresses {
		if _, known := l.index[address]; !known {
			l.index[address] = int32(len(l.lib.Addresses))
			l.lib.Addresses = append(l.lib.Addresses, address)
		}
	}
}

func (l *pooledLib) startsWith(addresses []model.Address) bool {
	return len(addresses) <= len(l.lib.Addresses) && slices.Equal(addresses, l.lib.Addresses[:len(addresses)])
}

func (p *libraryPool) requests() []symbolicate.Request {
	requests := make([]symbolicate.Request, len(p.libs))
	for i, l := range p.libs {
		requests[i] = symbolicate.Request{
			Lib: &l.lib, Fix: l.key.fix, Weight: float64(len(l.lib.Addresses)), ProfileDir: l.key.dir, ProfileLibs: l.others,
		}
	}
	return requests
}

func (p *libraryPool) dictionary() *export.Dictionary {
	names := make([]*model.LibNames, len(p.libs))
	for i, l := range p.libs {
		names[i] = l.names
	}
	return export.NewDictionary(names)
}

// namesFor picks out the names of one profile's addresses.
func (l *pooledLib) namesFor(lib *model.Lib) *model.LibNames {
	if l.names == nil {
		return nil
	}
	own := *l.names
	if l.startsWith(lib.Addresses) {
		own.Locations = own.Locations[:len(lib.Addresses)]
		return &own
	}
	own.Locations = make([]model.Location, len(lib.Addresses))
	for i, address := range lib.Addresses {
		own.Locations[i] = l.names.Locations[l.index[address]]
	}
	return &own
}
