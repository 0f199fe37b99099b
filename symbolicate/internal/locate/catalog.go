package locate

import (
	"context"
	"sync"
)

// Catalog keeps the index of each path that has been searched. The zero value is ready,
// and it is safe for concurrent use.
type Catalog struct {
	indexes sync.Map // of scope to *shared[*Index]
}

type scope struct {
	path    string
	shallow bool
}

// Tree indexes a file, an archive, or a folder with all that lies under it. It fails only
// if ctx ends.
func (c *Catalog) Tree(ctx context.Context, path string) (*Index, error) {
	return c.index(ctx, scope{path: path})
}

// Folder indexes only the files that lie directly in a folder. It fails only if ctx ends.
func (c *Catalog) Folder(ctx context.Context, dir string) (*Index, error) {
	return c.index(ctx, scope{path: dir, shallow: true})
}

func (c *Catalog) index(ctx context.Context, s scope) (*Index, error) {
	entry, _ := c.indexes.LoadOrStore(s, new(shared[*Index]))
	return entry.(*shared[*Index]).get(ctx, func() (*Index, error) { return newIndex(ctx, s.path, s.shallow) })
}

// Forget drops every index.
func (c *Catalog) Forget() {
	c.indexes.Clear()
	directories.clear()
}

// shared is a value that the first caller computes for all. Unlike sync.Once it lets a
// waiting caller leave, and has the next one start over if the first is cancelled.
type shared[T any] struct {
	prepare sync.Once
	turn    chan struct{}
	value   T
	done    bool
}

func (s *shared[T]) get(ctx context.Context, compute func() (T, error)) (value T, err error) {
	s.prepare.Do(func() { s.turn = make(chan struct{}, 1) })
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if !s.done {
		s.value, err = compute()
		s.done = err == nil
	}
	return s.value, err
}
