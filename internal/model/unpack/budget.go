package unpack

import (
	"cmp"
	"fmt"
	"sync/atomic"
)

// A few bytes of text can stand for a row that takes a hundred times as much memory, and a few
// bytes of gzip for a thousand such rows. So a reader may take freeMemory, and on top of that the
// smaller of two multiples of what it has read. Real recordings need a small part of either.
const (
	freeMemory           = 256 << 20
	memoryPerContentByte = 32
	memoryPerFileByte    = 256
)

var (
	errTooDense  = fmt.Errorf("over the limit of %d bytes of memory for each byte of the profile", memoryPerContentByte)
	errTooPacked = fmt.Errorf(
		"over the limit of %d bytes of memory for each byte of the compressed file; unpacked, it may open",
		memoryPerFileByte)
)

// Budget keeps the memory that a profile takes in proportion to the size of its file. A reader
// spends an estimate before it allocates anything whose amount the file decides. The estimates
// only add up, so the limit does not depend on when memory is collected.
//
// A Budget is safe for concurrent use. A nil Budget has no limit.
type Budget struct {
	spent atomic.Int64
	// These count the bytes that have been read so far, as stored and after unpacking.
	fileSize, contentSize atomic.Int64
	wholeFileSize         int64 // 0 if it is unknown
}

// Budget returns the budget of the file that the content comes from.
func (c *Content) Budget() *Budget { return &c.file.budget }

// Spend counts bytes of memory, and returns an error if the file is too small to account for them.
func (b *Budget) Spend(bytes int) error {
	if b == nil {
		return nil
	}
	excess := b.spent.Add(int64(bytes)) - freeMemory
	switch {
	case excess <= 0:
		return nil
	case excess > memoryPerContentByte*b.contentSize.Load():
		return errTooDense
	case excess > memoryPerFileByte*b.fileSize.Load():
		return errTooPacked
	}
	return nil
}

// heldReader spends memory for content that is held whole.
type heldReader struct{ content *Content }

func (r heldReader) Read(p []byte) (int, error) {
	// The estimate covers the copy that growing makes, and the container's own directory.
	const memoryPerByte = 8
	n, err := r.content.Read(p)
	return n, cmp.Or(r.content.Budget().Spend(n*memoryPerByte), err)
}

// NextCapacity returns the room to give a full list that grows as the file is read. A long one gets what it
// will need if it goes on at the same rate, which spares the memory and the copies of doubling.
func (b *Budget) NextCapacity(length int) int {
	const longList, spare, leastGrowth, mostGrowth = 4096, 1.1, 1.25, 16
	if length < longList || b == nil || b.wholeFileSize == 0 {
		return 2*length + 1
	}
	growth := spare * float64(b.wholeFileSize) / float64(b.fileSize.Load())
	return int(float64(length) * min(max(growth, leastGrowth), mostGrowth))
}
