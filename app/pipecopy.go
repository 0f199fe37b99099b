package app

import (
	"io"
	"math"
	"os"
	"sync"

	"tokay/internal/tempfile"
)

// pipeCopy keeps what came through a pipe, in a file that vanishes when it is closed. The documents that are
// unwound from one recording share it. The zero value holds nothing and has one user.
type pipeCopy struct {
	mu         sync.Mutex
	file       *os.File
	otherUsers int
}

// create returns the file to write the copy to.
func (c *pipeCopy) create() (file *os.File, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.file, err = tempfile.Create(os.TempDir())
	return c.file, err
}

// reader returns nil if there is no copy.
func (c *pipeCopy) reader() io.Reader {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.file == nil {
		return nil
	}
	return io.NewSectionReader(c.file, 0, math.MaxInt64)
}

func (c *pipeCopy) addUser() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.otherUsers++
}

// release closes the file when its last user lets go.
func (c *pipeCopy) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.otherUsers--
	if c.otherUsers < 0 && c.file != nil {
		c.file.Close()
	}
}
