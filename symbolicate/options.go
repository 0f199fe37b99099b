package symbolicate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tokay/model"
	"tokay/symbolicate/internal/namecache"
	"tokay/symbolicate/internal/server"
)

// Options say where to look. The zero value looks at the recorded paths, the system's debug
// folders and the folders that the variables of other debuggers name, and opens no connection.
type Options struct {
	// Paths are the user's folders, files and archives, most preferred first.
	Paths []string
	// OnlyPaths leaves out the rest of this machine: the recorded paths, the profile's and the system's folders,
	// and those that the environment names. Earlier downloads count only if a server may be asked.
	OnlyPaths bool
	// Download allows the usual servers: those in DEBUGINFOD_URLS and _NT_SYMBOL_PATH, Mozilla's
	// and Microsoft's.
	Download bool
	// Servers are asked before the usual ones, whether or not Download is set. Each is a
	// debuginfod server, a Breakpad or Microsoft store, or a URL ending in /symbolicate/v5.
	Servers []string
	// CacheDir holds downloads, and the names that large files gave. If empty,
	// it is a folder in the user's cache folder.
	CacheDir string
}

// CacheLimit is the most bytes that downloads may fill: room for the debug files of a few Firefox builds.
const CacheLimit = 20 << 30

// Check reports a server whose URL cannot be used. A Run passes over such a one.
func (o Options) Check() error {
	_, err := o.servers()
	return err
}

func (o Options) servers() (servers []server.Server, err error) {
	for _, text := range o.Servers {
		parsed, parseErr := server.Parse(text)
		if err = cmp.Or(err, parseErr); parseErr == nil {
			servers = append(servers, parsed)
		}
	}
	if o.Download {
		servers = append(servers, server.Usual()...)
	}
	return servers, err
}

// Hosts names the hosts that a Run with these options may contact about the libraries, or
// about any library if none is given. They may redirect to others.
func (o Options) Hosts(libs ...*model.Lib) []string {
	servers, _ := o.servers()
	var hosts []string
	for _, s := range servers {
		asked := len(libs) == 0 || slices.ContainsFunc(libs, func(lib *model.Lib) bool {
			return s.MayServe(moduleOf(lib))
		})
		if asked && !slices.Contains(hosts, s.Host()) {
			hosts = append(hosts, s.Host())
		}
	}
	return hosts
}

func (o Options) cache() server.Cache {
	cache := server.Cache{Limit: CacheLimit}
	if o.CacheDir != "" {
		cache.Dir = absolute(o.CacheDir)
	} else if dir, err := os.UserCacheDir(); err == nil {
		cache.Dir = filepath.Join(dir, "tokay")
	}
	return cache
}

// These bound the cache of names. A smaller file is read in a few hundredths of a second.
const (
	nameCacheLimit     = 1 << 30
	smallestCachedFile = 16 << 20
)

func (o Options) nameCache() namecache.Cache {
	// Any lookup may write to the cache, and a test that names no folder must leave the user's alone.
	if o.CacheDir == "" && testing.Testing() {
		return namecache.Cache{}
	}
	return namecache.Cache{
		Dir: o.cache().Dir, Limit: nameCacheLimit, SmallestFile: smallestCachedFile, Program: namecache.ThisProgram,
	}
}

// NameCacheSize returns how many bytes the cache holds of the names that large files gave.
func (o Options) NameCacheSize() (int64, error) { return o.nameCache().Size() }

// CacheSize returns how many bytes of downloads the cache holds.
func (o Options) CacheSize() (int64, error) { return o.cache().Size() }

// ClearCache deletes the downloads and the names, and nothing else that the folder holds.
func (o Options) ClearCache() error { return cmp.Or(o.cache().Clear(), o.nameCache().Clear()) }

// absolute makes a path fit to be remembered, and to be used from another folder.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}
