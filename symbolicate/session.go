package symbolicate

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/namecache"
	"tokay/symbolicate/internal/server"
)

// Session remembers what the folders that it has searched contain. The zero value is ready,
// and it is safe for concurrent use.
type Session struct {
	catalog locate.Catalog
}

// Rescan forgets what is known of every folder, so that the next Run reads them again.
func (s *Session) Rescan() { s.catalog.Forget() }

// parallelDownloads is how many more libraries are worked on at once when some may be
// waiting for a server.
const parallelDownloads = 4

// run is what the libraries of one Run share.
type run struct {
	catalog   *locate.Catalog
	paths     []string
	onlyPaths bool
	cache     server.Cache
	keptNames namecache.Cache
	servers   []server.Server
	client    *server.Client // nil without servers
	requests  []Request

	callbacks  sync.Mutex
	onProgress func(Progress)
	onResult   func(int, *Result)
}

func (s *Session) newRun(options Options, requests []Request) *run {
	r := &run{catalog: &s.catalog, cache: options.cache(), requests: requests, onlyPaths: options.OnlyPaths}
	r.keptNames = options.nameCache()
	for _, path := range options.Paths {
		r.paths = append(r.paths, absolute(path))
	}
	return r
}

// allowServers gives the run a client, which the caller must close, if the options name any server.
func (r *run) allowServers(options Options) {
	r.servers, _ = options.servers()
	if len(r.servers) > 0 {
		r.client = server.NewClient(server.UsualPatience)
	}
}

// Run symbolicates libraries in parallel, heaviest first, and calls onResult once for each
// request. Requests for one library share one reading of its files. The callbacks are called
// one at a time, and onProgress may be nil. Run fails only if ctx ends or a bug in Tokay leaves
// a library without a Result. Any other trouble is told by a Result.
func (s *Session) Run(ctx context.Context, options Options, requests []Request,
	onProgress func(Progress), onResult func(request int, result *Result)) error {
	r := s.newRun(options, requests)
	r.onProgress, r.onResult = onProgress, onResult
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	r.allowServers(options)
	if r.client != nil {
		defer r.client.Close()
		workers.SetLimit(runtime.GOMAXPROCS(0) + parallelDownloads)
	}
	for _, group := range groupByLibrary(requests) {
		workers.Go(crash.Catching(func() error { return r.serve(ctx, group) }))
	}
	return workers.Wait()
}

// groupByLibrary returns the indexes of the requests for each library, heaviest library first.
func groupByLibrary(requests []Request) [][]int {
	type library struct {
		requests []int
		weight   float64
	}
	var libraries []*library
	byKey := map[string]*library{}
	for i, request := range requests {
		key := cmp.Or(request.Lib.ID, request.Lib.CodeID, request.Lib.Path, request.Lib.Name)
		if byKey[key] == nil {
			byKey[key] = new(library)
			libraries = append(libraries, byKey[key])
		}
		byKey[key].requests = append(byKey[key].requests, i)
		byKey[key].weight += request.Weight
	}
	slices.SortStableFunc(libraries, func(a, b *library) int { return cmp.Compare(b.weight, a.weight) })
	groups := make([][]int, len(libraries))
	for i, library := range libraries {
		groups[i] = library.requests
	}
	return groups
}

// serve answers the requests for one library.
func (r *run) serve(ctx context.Context, group []int) error {
	var sampled []int
	for _, i := range group {
		if lib := r.requests[i].Lib; len(lib.Addresses) == 0 {
			r.deliver(i, AsSaved(lib))
		} else {
			sampled = append(sampled, i)
		}
	}
	j := newJob(ctx, r, sampled)
	defer j.close()
	searches, err := j.work(nil)
	for _, search := range searches {
		r.deliver(search.index, search.result())
	}
	return err
}

func (r *run) deliver(request int, result *Result) {
	r.callbacks.Lock()
	defer r.callbacks.Unlock()
	r.onResult(request, result)
}

// report tells of progress on some requests.
func (r *run) report(requests []int, progress Progress) {
	if r.onProgress == nil {
		return
	}
	r.callbacks.Lock()
	defer r.callbacks.Unlock()
	for _, progress.Request = range requests {
		r.onProgress(progress)
	}
}

// Preview returns what a request's Fix would make of some of the library's addresses,
// which are indexes into Lib.Addresses. It opens no connection.
func (s *Session) Preview(
	ctx context.Context, options Options, request Request, addresses []int32,
) ([]model.Location, error) {
	if len(addresses) == 0 {
		return nil, nil
	}
	j := newJob(ctx, s.newRun(options, []Request{request}), []int{0})
	defer j.close()
	searches, err := j.work(addresses)
	err = cmp.Or(err, j.internalError)
	if err != nil {
		return nil, err
	}
	names := cmp.Or(searches[0].result().Names, request.Lib.Saved)
	locations := make([]model.Location, len(addresses))
	for i, address := range addresses {
		locations[i].Address = request.Lib.Addresses[address].Guess()
		if names != nil {
			locations[i] = names.Locations[address]
		}
	}
	return locations, nil
}
