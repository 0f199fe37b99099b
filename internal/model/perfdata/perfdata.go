// Package perfdata reads the recordings of Linux's "perf record", from a file or from a pipe.
//
// The format is defined by tools/perf/Documentation/perf.data-file-format.txt and
// include/uapi/linux/perf_event.h in the Linux sources.
//
// Records are not in order of time, and the build IDs come last, so reading takes these steps:
//
//  1. scan reads the stream. It keeps each sample's addresses, but not its stack bytes.
//  2. replay goes through the recording in order of time, and gives each sample its thread and its mappings.
//  3. unwind reads the stream again for the stack bytes, if there are any and binaries to unwind them with.
//  4. build turns the samples of one event into a profile.
package perfdata

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"tokay/internal/model/unpack"
	"tokay/internal/model/unwind"
	"tokay/model"
)

// Format is the value of model.Meta.Format.
const Format = "perf"

// Sniff reports whether content that begins with head is in this format.
func Sniff(head []byte) bool {
	return bytes.HasPrefix(head, []byte(magic)) || bytes.HasPrefix(head, []byte(bigEndianMagic))
}

// Options change how a recording is read.
type Options struct {
	// Salvage opens the records before the cut of a file that is cut off, with a warning.
	Salvage bool
	// Event names the event whose samples are wanted. If it is empty, the first that has samples is taken.
	Event string
	// Binaries serve to unwind stack bytes, and Reopen yields the content a second time for that.
	// If either is nil, a sample with stack bytes keeps only its innermost frame outside the kernel.
	Binaries unwind.Binaries
	Reopen   func() (*unpack.Content, error)
}

// Read reads a recording.
func Read(ctx context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
	r := newRecording(content.Budget())
	err := r.scan(content)
	if options.Salvage && errors.Is(err, unpack.ErrCutOff) && len(r.samples) > 0 {
		r.builder.Warn(fmt.Sprintf("%v; only the samples before that (%d) are shown", err, len(r.samples)))
	} else if err != nil {
		return nil, err
	}
	shown, err := r.choose(options.Event)
	if err != nil {
		return nil, err
	}
	threads := r.replay()
	if options.Binaries != nil && options.Reopen != nil {
		err = r.unwind(ctx, shown, options)
		if err != nil {
			return nil, err
		}
	}
	return r.build(ctx, threads, shown)
}
