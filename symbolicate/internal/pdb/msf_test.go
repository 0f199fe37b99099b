package pdb

import (
	"bytes"
	"testing"

	"tokay/symbolicate/internal/sample"
)

func TestReadingInPlaceGivesWhatCopyingGives(t *testing.T) {
	const blockSize = 4
	data := []byte("....aaaAbbbBcccCdddDeeeEff")
	c := &container{r: bytes.NewReader(data), whole: data, size: uint64(len(data)), blockSize: blockSize}
	for _, blocks := range [][]any{{1, 2, 3, 4}, {3, 4, 1, 2}, {1, 2, 0, 1}, {4, 5, 6, 7}, {0, 1, 2, 3}, {1, 2}} {
		for i, block := range blocks {
			blocks[i] = uint32(block.(int))
		}
		s := stream{c, 4 * blockSize, sample.Fields(blocks...)}
		for offset := range s.size {
			for size := range s.size - offset + 1 {
				if got, want := s.read(offset, size), s.gather(offset, size); !bytes.Equal(got, want) {
					t.Errorf("blocks %v, %d bytes at %d: got %q, want %q", blocks, size, offset, got, want)
				}
			}
		}
	}
}
