package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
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

// Failure is a URL that gave nothing.
type Failure struct {
	URL string
	Err error
}

// WrongFile is the error for a download that describes another build.
type WrongFile struct{ Info object.Info }

func (WrongFile) Error() string { return "the server sent a file with another ID" }

// Fetch asks the servers in turn and puts what they have into the cache. Binaries are asked
// for only after every server has been asked for symbols.
func (c *Client) Fetch(ctx context.Context, servers []Server, cache Cache, need Need) []Failure {
	var failures []Failure
	for _, binaries := range []bool{false, true} {
		for _, server := range servers {
			failures = append(failures, c.fetchFrom(ctx, server, cache, &need, binaries)...)
		}
	}
	return failures
}

func (c *Client) fetchFrom(ctx context.Context, server Server, cache Cache, need *Need, binaries bool) (failures []Failure) {
	for _, file := range server.files(need.Module) {
		if file.Binary != binaries || !need.wants(binaries) || ctx.Err() != nil {
			continue
		}
		if cache.holds(need.Module, file.Name) { // and it has too little detail, or it would not be wanted
			continue
		}
		u := server.url.JoinPath(file.Path)
		need.OnProgress(server.Host(), 0, 0)
		err := c.do(ctx, u, nil, func(body io.Reader, size int64) error {
			meter := &meter{Reader: body, report: func(done int64) { need.OnProgress(server.Host(), done, size) }}
			return need.receive(ctx, cache, file.Name, meter)
		})
		if err != nil {
			failures = append(failures, Failure{u.Redacted(), err})
		}
		if _, down := c.down.Load(server.Host()); down {
			break
		}
	}
	return failures
}

// receive stores a reply if it is one of the module's files.
func (n *Need) receive(ctx context.Context, cache Cache, name string, body io.Reader) error {
	content, err := packing.Unpack(body, nil)
	if err != nil {
		return fmt.Errorf("the reply could not be unpacked (%w)", err)
	}
	var info object.Info
	err = cache.store(n.Module, name, content, func(path string) (err error) {
		info, err = n.check(ctx, path)
		return err
	})
	if err == nil {
		n.Has, n.HasBinary = max(n.Has, info.Detail), n.HasBinary || info.HasCode
	}
	return err
}

func (n *Need) check(ctx context.Context, path string) (object.Info, error) {
	infos, err := locate.Identify(ctx, path)
	if err != nil {
		return object.Info{}, fmt.Errorf("the reply is unusable: %w", err)
	}
	if i := slices.IndexFunc(infos, n.Module.Fits); i >= 0 {
		return infos[i], nil
	}
	if len(infos) == 0 {
		return object.Info{}, errors.New("the reply is empty")
	}
	return object.Info{}, WrongFile{infos[0]}
}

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
	if err != nil || time.Since(m.reported) > 100*time.Millisecond {
		m.reported = time.Now()
		m.report(m.done)
	}
	return n, err
}
