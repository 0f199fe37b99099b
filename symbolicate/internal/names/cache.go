package names

import (
	"strings"
	"sync"

	"tokay/model"
)

// Cache demangles each symbol once. Its zero value is ready, and safe for concurrent use.
type Cache struct {
	lock  sync.Mutex
	known map[string]*spelling
}

type spelling struct {
	once         sync.Once
	raw, display string
}

// Call names a call. It keeps a copy of raw, which may therefore point into a mapped file.
func (c *Cache) Call(raw string) model.Call {
	name := c.entry(raw)
	name.once.Do(func() { name.display = Display(name.raw) })
	return model.Call{Name: name.display, RawName: name.raw}
}

func (c *Cache) entry(raw string) *spelling {
	c.lock.Lock()
	defer c.lock.Unlock()
	name := c.known[raw]
	if name == nil {
		if c.known == nil {
			c.known = map[string]*spelling{}
		}
		name = &spelling{raw: strings.Clone(raw)}
		c.known[name.raw] = name
	}
	return name
}
