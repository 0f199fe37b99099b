// Package gecko reads every raw and processed version of Firefox's profile format.
// Differences between versions end here.
//
// The formats are defined in the Firefox Profiler's repository, by src/types/gecko-profile.ts,
// src/types/profile.ts and docs-developer/CHANGELOG-formats.md. The package reads the streams
// that it is given, and opens no file.
//
// Reading is a pipeline. One goroutine unpacks the input (readahead.go), and one follows its structure
// (decoder.go). Each thread is then scanned into tables of bare cells (workers.go) and converted into
// columns (converter.go), on every core. One more goroutine joins the threads in a model.Builder, in the
// file's order (builder.go).
package gecko

import (
	"context"
	"errors"
	"fmt"
	"io"

	"tokay/internal/crash"
	"tokay/internal/model/cleopatra"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// Options change how a profile is read.
type Options struct {
	// Salvage opens the complete threads of a file that was cut off, with a warning.
	Salvage bool
	// Sidecar opens the file at SidecarPath, in which samply keeps a profile's names.
	// It may be nil. An error that is fs.ErrNotExist is ignored, and any other is a warning.
	Sidecar func() (io.ReadCloser, error)
	// OnFirstProcess, unless nil, gets a profile of a raw file's outermost process when others follow it. That profile
	// lacks counters. Its threads, libraries, frames and stacks have the indexes that they will have in the whole.
	// It is called at most once, on a goroutine that the reading waits for.
	OnFirstProcess func(*model.Profile)
}

// Read reads a profile, which may be gzipped or the only one in a zip. Its errors do not
// name the file. See ErrCutOff, ErrNotProfile and ArchiveError.
//
// It returns as soon as ctx is cancelled, even while a read of r is blocked. Only then
// can r still be in use afterwards.
func Read(ctx context.Context, r io.Reader, opts Options) (*model.Profile, error) {
	return unpack.Read(ctx, r, unpacking, func(content *unpack.Content) (*model.Profile, error) {
		text, err := openText(ctx, content)
		if err != nil {
			return nil, err
		}
		if cleopatra.Sniff(text.Head()) {
			return cleopatra.Read(text, opts.Salvage)
		}
		return readJSON(ctx, text, opts)
	})
}

func readJSON(ctx context.Context, text *unpack.Content, opts Options) (*model.Profile, error) {
	queue := newBuildQueue(ctx, text.Budget(), text.Stop)
	queue.onFirstProcess = opts.OnFirstProcess
	var parseErr error
	var salvaging bool
	panicked := crash.Catch(func() error {
		var doc document
		doc, parseErr = parse(text, queue)
		salvaging = opts.Salvage && errors.Is(parseErr, ErrCutOff)
		if parseErr == nil || salvaging {
			queue.addRest(doc)
		}
		return nil
	})
	queue.wait()

	// A bug of ours is reported as it is, with nothing about the file added to it.
	b := queue.builder
	bug := crash.Find(errors.Join(panicked, b.err, parseErr))
	if bug != nil {
		return nil, bug
	}
	switch {
	case salvaging && (b.err != nil || len(b.profile.Threads) == 0):
		return nil, fmt.Errorf("%w, and no thread in it is complete", parseErr)
	case salvaging:
		b.out.Warn(unpack.SalvageWarning(parseErr, len(b.profile.Threads)))
	case b.err != nil:
		return nil, withVersionNote(b.err, &b.profile.Meta)
	case parseErr != nil:
		return nil, parseErr
	}
	profile, err := b.finish()
	if err != nil {
		return nil, err
	}
	if opts.Sidecar != nil && profile.Meta.Format == formatProcessed {
		applySidecar(profile, opts.Sidecar, text.Budget())
	}
	return profile, nil
}

// parse reads the text to its end. With an error it returns what was complete by then.
func parse(text *unpack.Content, queue *buildQueue) (document, error) {
	head, _ := text.Peek(firstLineSize) // The next read repeats any error.
	hasLines := isJSONLines(head)
	ahead := newReadAhead(text)
	defer ahead.close()
	d := &decoder{scanner: newScanner(ahead), queue: queue}
	d.budget = text.Budget()
	if hasLines {
		doc := d.jsonLines()
		return doc, d.err
	}
	d.workers = newThreadScanners()
	doc := d.document()
	d.joinWorkers()
	switch {
	case errors.Is(d.err, ErrNotProfile):
		return doc, errors.Unwrap(d.err) // no offset is to blame
	case d.err == nil && !doc.complete["threads"]:
		return doc, fmt.Errorf("%w: its JSON has no list of threads", ErrNotProfile)
	}
	return doc, d.err
}

func withVersionNote(err error, m *model.Meta) error {
	note := tooNew(m.Format, m.Version)
	if note != "" {
		return fmt.Errorf("%w (%s)", err, note)
	}
	return err
}
