package scripts

import (
	"context"
	"net/url"
	"sync"

	"tokay/internal/crash"
	"tokay/internal/symbolicate/sourcemap"
	"tokay/model"
)

// Request asks for the names of one script.
type Request struct {
	Profile *model.Profile
	Script  *Script
	// Paths are the user's folders, files and archives, most preferred first.
	Paths []string
	// Hosts are those that the script's map may be fetched from, each with its port if the URL has one.
	Hosts []string
	// Chosen is the Path of a map to use whatever the evidence, or "".
	Chosen string
}

// Session remembers what folders hold and what servers sent. Its zero value is ready, and it is safe
// for concurrent use.
type Session struct {
	mu      sync.Mutex
	folders map[string]*folder
	// downloads are not kept on disk, because a URL serves another map after each release of a site.
	downloads map[string][]byte
}

// folder is the listing of one path. Its lock is held while that is made.
type folder struct {
	sync.Mutex
	listing *listing
}

// Rescan forgets what the folders held.
func (s *Session) Rescan() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.folders = nil
}

// Resolve looks for a script's map and applies it. It fails only if ctx ends, or with a *crash.Error.
func (s *Session) Resolve(ctx context.Context, request Request) (*Result, error) {
	var result *Result
	err := crash.Catch(func() error {
		search := &search{Request: request, session: s, tried: map[string]bool{}}
		for _, root := range request.Paths {
			found, err := s.listingOf(ctx, root)
			if err != nil {
				return err
			}
			search.listings = append(search.listings, found)
		}
		search.run(ctx)
		result = search.result()
		return ctx.Err()
	})
	return result, err
}

func (s *Session) listingOf(ctx context.Context, root string) (*listing, error) {
	s.mu.Lock()
	if s.folders == nil {
		s.folders = map[string]*folder{}
	}
	if s.folders[root] == nil {
		s.folders[root] = &folder{}
	}
	known := s.folders[root]
	s.mu.Unlock()

	known.Lock()
	defer known.Unlock()
	if known.listing == nil {
		found, err := list(ctx, root)
		if err != nil {
			return nil, err
		}
		known.listing = found
	}
	return known.listing, nil
}

func (s *Session) fetch(ctx context.Context, address *url.URL, hosts []string) ([]byte, error) {
	s.mu.Lock()
	data, ok := s.downloads[address.String()]
	s.mu.Unlock()
	if ok {
		return data, nil
	}
	data, err := download(ctx, address, hosts)
	if err != nil {
		return nil, err
	}
	// Many sites answer every unknown URL with a page, and a later try may get the map.
	if _, err := sourcemap.Parse(data); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.downloads == nil {
		s.downloads = map[string][]byte{}
	}
	s.downloads[address.String()] = data
	return data, nil
}

// IsMap reports whether a path is taken for a source map, by its name or its first bytes.
func IsMap(path string) bool { return isMapName(path) || startsAsMap(path) }

// Load reads the map in a file or in a member of a zip. The file may be a script that holds its map.
func Load(path string) (*sourcemap.Map, error) {
	data, err := fileAt(path).readMap()
	if err != nil {
		return nil, err
	}
	return sourcemap.Parse(data)
}

// readMap returns the map that the file is, or that it holds as a data: URL.
func (f *file) readMap() ([]byte, error) {
	data, err := f.read()
	if err != nil || !isScriptName(f.name()) {
		return data, err
	}
	address := sourcemap.LinksOf(string(data)).MapURL
	if !sourcemap.IsInline(address) {
		return data, nil
	}
	return sourcemap.DecodeInline(address)
}

// IsScript reports whether a path has the name of a generated script, which may hold its map.
func IsScript(path string) bool { return isScriptName(path) }
