package server

import (
	"context"
	"errors"
	"io"
	"time"

	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/packing"
)

// Need is what is wanted of the servers for one module.
type Need struct {
	Module locate.Module
	// Has is the detail already at hand. Files are fetched until there is debug information.
	Has object.Detail
	// HasBinary is set if the code is at hand. If not, it is fetched when no symbol file is
	// found, or when WantsBinary is set.
	HasBinary, WantsBinary bool

	OnProgress func(host string, done, total int64)
}

// Met reports whether nothing is left to fetch.
func (n *Need) Met() bool { return !n.wants(false) && !n.wants(true) }

func (n *Need) wants(binary bool) bool {
	if binary {
		return !n.HasBinary && (n.WantsBinary || n.Has < object.SymbolTable)
	}
	return n.Has < object.DebugInfo
}

// Fetch asks the servers in turn and puts what they have into the cache. Binaries are asked
// for only after every server has been asked for symbols.
func (c *Client) Fetch(ctx context.Context, servers []Server, cache Cache, need Need) []Failure {
	f := &fetcher{client: c, cache: cache, need: need, fetched: map[string]bool{}}
	for _, binaries := range []bool{false, true} {
		for _, server := range servers {
			f.askServer(ctx, server, binaries)
		}
	}
	return f.failures
}

// fetcher is the state of one Fetch.
type fetcher struct {
	client *Client
	cache  Cache
	need   Need
	// fetched holds the names of the files that have arrived.
	fetched  map[string]bool
	failures []Failure
}

// askServer asks one server for the module's symbol files, or for its binary.
func (f *fetcher) askServer(ctx context.Context, server Server, binaries bool) {
	var secondTier []locate.StoreFile
	for _, file := range server.files(f.need.Module) {
		if file.Binary != binaries || !f.wants(ctx, file) {
			continue
		}
		f.askFor(ctx, server, file)
		if f.client.isDown(server) {
			return
		}
		secondTier = append(secondTier, file.InTwoTiers()...)
	}
	for _, file := range secondTier {
		if !f.wants(ctx, file) || !f.client.hasTwoTiers(ctx, server) || f.client.isDown(server) {
			return
		}
		f.askFor(ctx, server, file)
	}
}

// wants reports whether a file is worth asking for. One that is at hand is not, although it has too
// little detail, because every server has the same file under that name.
func (f *fetcher) wants(ctx context.Context, file locate.StoreFile) bool {
	if ctx.Err() != nil || !f.need.wants(file.Binary) {
		return false
	}
	return !f.fetched[file.Name] && !f.cache.holds(f.need.Module, file.Name)
}

func (f *fetcher) askFor(ctx context.Context, server Server, file locate.StoreFile) {
	r := request{url: server.urlOf(file.Path), terms: f.client.termsFor(server, file.Layout)}
	f.need.OnProgress(server.Host(), 0, 0)
	err := f.client.do(ctx, r, func(answer reply) error {
		if file.IsPointer() {
			return readPointer(answer)
		}
		report := func(done int64) { f.need.OnProgress(server.Host(), done, answer.size) }
		answer.Reader = &meter{Reader: answer.Reader, report: report}
		return f.receive(answer, file.Name, r.terms)
	})
	// Few stores have pointers, so the lack of one is not worth listing.
	lacksPointer := file.IsPointer() && IsAbsent(err)
	if err != nil && !lacksPointer {
		f.failures = append(f.failures, Failure{r.url.Redacted(), err})
	}
}

// readPointer returns the error that tells what a server's file.ptr says.
func readPointer(answer reply) error {
	content, err := packing.Unpack(answer, nil)
	if err != nil {
		return err
	}
	path, err := locate.ReadPointer(content)
	if errors.Is(err, locate.ErrNoPointer) {
		return ErrNotFound
	}
	if err != nil {
		return Unfollowed{err.Error()}
	}
	return Unfollowed{"the server only points to " + path + ", and a server's pointer is not followed"}
}

// hasTwoTiers reports whether a Symstore has index2.txt at its top. A clear answer is kept.
func (c *Client) hasTwoTiers(ctx context.Context, server Server) bool {
	if known, ok := c.twoTiers.Load(server.url.String()); ok {
		return known.(bool)
	}
	r := request{url: server.urlOf("index2.txt"), terms: c.termsFor(server, locate.Symstore)}
	err := c.do(ctx, r, func(reply) error { return nil })
	if err == nil || !MayPass(err) {
		c.twoTiers.Store(server.url.String(), err == nil)
	}
	return err == nil
}

// progressInterval is the least time between two reports of one download.
const progressInterval = 100 * time.Millisecond

// meter reports the bytes read, a few times a second and at the end.
type meter struct {
	io.Reader
	report   func(done int64)
	done     int64
	reported time.Time
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.done += int64(n)
	if err != nil || time.Since(m.reported) > progressInterval {
		m.reported = time.Now()
		m.report(m.done)
	}
	return n, err
}
