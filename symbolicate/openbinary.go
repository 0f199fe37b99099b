package symbolicate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"tokay/internal/crash"
	"tokay/internal/model/unwind"
	"tokay/model"
	"tokay/symbolicate/internal/evidence"
	"tokay/symbolicate/internal/object"
)

// openBinary is the files of one library while stacks are unwound with them. It is an unwind.Binary.
type openBinary struct {
	choice *binaryChoice
	files  *openFiles
	// images are the binary and then its debug file. There are none if the binary could not be opened.
	images   []object.Unwindable
	segments []object.Segment
	text     *evidence.Text // nil for code that cannot be decoded

	// inUse keeps the files mapped while they are read. A reading that was cancelled may go on after close.
	inUse  sync.RWMutex
	closed bool

	mutex   sync.Mutex
	refused []model.Address
	err     error
}

func newOpenBinary(ctx context.Context, choice *binaryChoice) *openBinary {
	b := &openBinary{choice: choice, files: newOpenFiles(ctx)}
	for _, file := range choice.files {
		err := b.files.inspect(file, func(image object.Image) { b.add(image, file.info) })
		if crash.Find(err) != nil {
			b.err = err
		}
		if len(b.images) == 0 {
			break
		}
	}
	return b
}

func (b *openBinary) add(image object.Image, info object.Info) {
	unwindable, ok := image.(object.Unwindable)
	if !ok {
		return
	}
	if len(b.images) == 0 {
		b.segments = image.Segments()
		b.text = evidence.TextOf(image, info.Arch)
	}
	b.images = append(b.images, unwindable)
}

// close leaves the refused return addresses with the choice. It fails if a file was rewritten meanwhile.
func (b *openBinary) close() error {
	b.inUse.Lock()
	defer b.inUse.Unlock()
	b.closed = true

	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, file := range b.choice.files[:len(b.images)] {
		b.err = cmp.Or(b.err, b.files.loader.Verify(b.files.ctx, file.path))
	}
	b.files.close()
	if len(b.images) > 0 {
		slices.SortFunc(b.refused, func(x, y model.Address) int { return cmp.Compare(x.Value, y.Value) })
		b.choice.refused = slices.Compact(b.refused)
	}
	if b.err != nil {
		return fmt.Errorf("%s: %w", b.choice.files[0].path, b.err)
	}
	return nil
}

// at calls look, under guard, with the relative address of a position in the file. It does not if no code lies there.
func (b *openBinary) at(position uint64, look func(address uint64)) {
	b.inUse.RLock()
	defer b.inUse.RUnlock()
	i := slices.IndexFunc(b.segments, func(s object.Segment) bool { return position-s.FileOffset < s.Size })
	if i < 0 || b.closed {
		return
	}
	err := object.Guard(func() error {
		look(b.segments[i].Address + position - b.segments[i].FileOffset)
		return nil
	})
	if err != nil {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.err = cmp.Or(b.err, err)
	}
}

func (b *openBinary) RowAt(position uint64) (row *unwind.Row) {
	b.at(position, func(address uint64) {
		for i := 0; i < len(b.images) && row == nil; i++ {
			row = b.images[i].RowAt(address)
		}
	})
	return row
}

func (b *openBinary) FollowsCall(position uint64) (follows bool) {
	// A call may end the code, so that the address after it lies in no segment.
	b.at(position-1, func(address uint64) { follows = b.text != nil && b.text.FollowsCall(address+1) })
	if !follows {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.refused = append(b.refused, model.Address{Value: position, Space: model.FileOffset, Return: true})
	}
	return follows
}

func (b *openBinary) Code(position, size uint64) (code []byte) {
	b.at(position, func(address uint64) { code = bytes.Clone(b.images[0].Code(address, size)) })
	return code
}

func (b *openBinary) FunctionStart(position uint64) (start uint64, known bool) {
	b.at(position, func(address uint64) {
		// The debug file has the symbols that were stripped from the binary.
		for i := len(b.images) - 1; i >= 0 && !known; i-- {
			var relative uint64
			relative, known = b.images[i].FunctionStart(address)
			start = position - (address - relative)
		}
	})
	return start, known
}

func (b *openBinary) StartsThread(position uint64) (starts bool) {
	b.at(position, func(address uint64) { starts = b.images[0].StartsThread(address) })
	return starts
}
