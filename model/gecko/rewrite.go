package gecko

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"tokay/internal/model/cleopatra"
	"tokay/model"
	"tokay/model/internal/rawjson"
	"tokay/model/internal/redact"
)

// Edits say how Rewrite changes a raw profile.
type Edits struct {
	Profile *model.Profile // what Read made of the source
	Symbols model.Symbols
	Scripts *model.ScriptNames // may be nil
	Redact  *redact.Redactor   // nil removes nothing
	Meta    map[string][]byte  // JSON for members of the outermost profile's meta

	// Threads are the indexes of those to keep, in order. Start and End bound the times
	// to keep. Narrowed is set if they leave anything out.
	Threads    []int
	Start, End float64
	Narrowed   bool
	// MarkerRows returns which of a thread's rows to keep. Nil keeps them all.
	MarkerRows func(thread int) []int32
	// StringKeys returns the keys of one type of payload that index the string table.
	// It may be nil if nothing is removed or left out.
	StringKeys func(payloadType string) []string
	// Progress, if set, is told the share that is written.
	Progress func(done float64)
}

// withDefaults fills in the fields that may be nil.
func (e Edits) withDefaults() Edits {
	if e.Redact == nil {
		e.Redact = redact.New(e.Profile, redact.Options{})
	}
	if e.MarkerRows == nil {
		e.MarkerRows = func(thread int) []int32 {
			rows := make([]int32, e.Profile.Threads[thread].Markers.Len())
			for row := range rows {
				rows[row] = int32(row)
			}
			return rows
		}
	}
	if e.StringKeys == nil {
		e.StringKeys = func(string) []string { return nil }
	}
	if e.Progress == nil {
		e.Progress = func(float64) {}
	}
	return e
}

var errChanged = errors.New("the file has changed since it was opened")

// Rewrite copies a raw profile in its own version, with "NAME (in LIB)" in place of each
// address that has a name. It holds one thread in memory at a time, as long as each process
// has its meta and libs before its threads and those before its children, as Firefox has them.
func Rewrite(ctx context.Context, w io.Writer, source io.Reader, edits Edits) error {
	if edits.Profile == nil {
		return errors.New("the edits name no profile")
	}
	edits = edits.withDefaults()
	meta := &edits.Profile.Meta
	switch {
	case meta.Format == formatProcessed:
		return errors.New("a processed profile cannot be written as a raw Gecko one: " +
			"it no longer has run-time addresses or each process's libraries")
	case meta.Format != "gecko" && meta.Format != "cleopatra":
		return fmt.Errorf("a %s profile cannot be written as a raw Gecko one; "+
			"the processed format can keep it", meta.Format)
	case source == nil:
		return errors.New("the gecko format needs the file that the profile was read from")
	case edits.Narrowed && meta.Version < 3:
		return fmt.Errorf("threads and ranges cannot be chosen in Gecko version %d; "+
			"the processed format can keep them", meta.Version)
	}
	text, err := openText(ctx, source)
	if err != nil {
		return err
	}
	if cleopatra.Sniff(text.Head()) {
		return errCleopatraText
	}
	ahead := newReadAhead(text)
	defer ahead.close()
	r := &rewriter{decoder: &decoder{scanner: newScanner(ahead)}, Edits: edits, w: w}
	r.names = newNameIndex(edits.Profile, edits.Symbols)
	r.scriptFrames = namedScriptFrames(edits.Profile, edits.Scripts)
	r.copyProcess(processContext{outermost: true})
	r.finish()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case r.failure != nil:
		return r.failure
	case r.err != nil:
		return fmt.Errorf("reading the profile again: %w", r.err)
	case r.nextThread != len(edits.Profile.Threads):
		return errChanged
	}
	_, err = w.Write(append(r.out, '\n'))
	return err
}

var errCleopatraText = errors.New("the profile is in Cleopatra's text format, which is not a raw Gecko profile; " +
	"the processed format can keep it")

type rewriter struct {
	*decoder
	Edits
	names        *nameIndex
	scriptFrames map[scriptFrameKey]namedCall

	w       io.Writer
	out     []byte
	pending int   // how many callers may yet take back or change what they have put in out
	failure error // one that is not the source's fault

	nextThread  int // counted as Read counts them
	keptThreads int
}

func (r *rewriter) stop(err error) {
	r.failure = cmp.Or(r.failure, err)
	r.fail(err)
}

// flush writes all but the last byte, which tells whether the next item needs a comma.
func (r *rewriter) flush() {
	if last := len(r.out) - 1; last >= scanBufferSize && r.pending == 0 && r.err == nil {
		if _, err := r.w.Write(r.out[:last]); err != nil {
			r.stop(err)
		}
		r.out = append(r.out[:0], r.out[last])
	}
}

// hold appends the next value. It goes piece by piece, since the scanner limits a value's size.
func (r *rewriter) hold(dst []byte) []byte {
	switch r.peek() {
	case '{':
		dst = append(dst, '{')
		for key := range r.members() {
			dst = r.hold(rawjson.AppendKey(dst, key))
		}
		return append(dst, '}')
	case '[':
		dst = append(dst, '[')
		for range r.elements() {
			dst = r.hold(rawjson.Separate(dst))
		}
		return append(dst, ']')
	}
	return append(dst, r.capture(r.skip)...)
}

// replay runs read on a value that was held.
func (r *rewriter) replay(value []byte, read func()) {
	outer := r.scanner
	r.scanner = scanBytes(value)
	r.depth = outer.depth
	read()
	inner := r.scanner
	r.scanner = outer
	if inner.err != nil {
		r.fail(errors.Unwrap(inner.err))
	}
}

// copyMember copies a member of some part of the profile that needs no more than redacting.
func (r *rewriter) copyMember(key string, part *redact.Field) {
	r.out = r.Redact.AppendMember(r.out, key, r.hold(nil), part)
}

// copyUnknown copies a value that is not what its place calls for.
func (r *rewriter) copyUnknown() { r.out = r.Redact.AppendValue(r.out, r.hold(nil), redact.Unknown) }

// keepingQuotes runs write, and puts what it writes in a string if its source was in one.
func (r *rewriter) keepingQuotes(write func()) {
	if r.peek() != '"' {
		write()
		return
	}
	start := len(r.out)
	r.pending++
	r.maybeQuoted(write)
	r.pending--
	r.out = rawjson.AppendString(r.out[:start], string(r.out[start:]))
}

// copyItem writes an item of a list, and takes it back if it holds only threads that were not chosen.
func (r *rewriter) copyItem(write func()) {
	start := len(r.out)
	seen := r.nextThread
	kept := r.keptThreads
	choosing := len(r.Threads) < len(r.Profile.Threads)
	if choosing {
		r.pending++
	}
	r.out = rawjson.Separate(r.out)
	r.keepingQuotes(write)
	if choosing {
		r.pending--
		if r.nextThread > seen && r.keptThreads == kept {
			r.out = r.out[:start]
		}
	}
	r.flush()
}
