package gecko

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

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

// processContext is what the threads of a process need of its other members.
type processContext struct {
	outermost bool
	meta      *meta
	libs      []libEntry
	origin    float64 // the outermost process's start time
}

// laterKeys are the members that depend on others, in the order in which Read takes them.
var laterKeys = []string{"counters", "threads", "processes", "profile", "profileJSON"}

// copyProcess copies a profile, or a wrapper around one, whose meta and libs then stand in for the profile's own.
func (r *rewriter) copyProcess(c processContext) {
	if r.peek() != '{' {
		r.copyUnknown()
		return
	}
	r.out = append(r.out, '{')
	done := map[string]bool{}
	waiting := map[string][]byte{}
	for key := range r.members() {
		isInOrder := key == "counters" || key == "threads" || key == "processes" && done["threads"]
		ready := done["meta"] && done["libs"] && isInOrder
		if slices.Contains(laterKeys, key) && !ready {
			waiting[key] = r.hold(nil)
			continue
		}
		r.copyProcessMember(&c, key)
		done[key] = true
	}
	for _, key := range laterKeys {
		if waiting[key] != nil && r.err == nil {
			r.replay(waiting[key], func() { r.copyProcessMember(&c, key) })
		}
	}
	r.out = append(r.out, '}')
}

func (r *rewriter) copyProcessMember(c *processContext, key string) {
	isList := r.peek() == '['
	switch {
	case key == "profileString":
		r.stop(errCleopatraText)
	case key == "meta" && r.at('{'):
		r.copyMeta(c)
	case key == "libs":
		r.out = rawjson.AppendKey(r.out, key)
		r.keepingQuotes(func() { c.libs = r.copyLibs() })
	case key == "symbolicationTable" && r.at('{'):
		r.copySymbolicationTable()
	case key == "counters" && r.Narrowed:
		shift := orElse(cmp.Or(c.meta, newMeta()).StartTime-c.origin, 0)
		r.out = r.Redact.AppendMember(r.out, key, r.appendInRange(nil, r.hold(nil), shift), redact.Process)
	case key == "threads" && (isList || r.at('{')):
		r.out = rawjson.AppendKey(r.out, key)
		r.copyThreads(c)
	case key == "processes" && isList:
		r.out = append(rawjson.AppendKey(r.out, key), '[')
		for range r.elements() {
			r.copyChild(c)
		}
		r.out = append(r.out, ']')
	case key == "profile" || key == "profileJSON":
		r.out = rawjson.AppendKey(r.out, key)
		r.keepingQuotes(func() { r.copyWrapped(c) })
	default:
		r.copyMember(key, redact.Process)
	}
}

func (r *rewriter) copyWrapped(c *processContext) {
	if r.peek() != '[' {
		r.copyProcess(*c)
		return
	}
	r.nextThread++
	r.copyListedSamples(r.names.inProcess(c))
}

func (r *rewriter) copyChild(parent *processContext) {
	r.copyItem(func() { r.copyProcess(processContext{origin: parent.origin}) })
}

func (r *rewriter) copyMeta(c *processContext) {
	text := r.hold(nil)
	r.replay(text, func() { c.meta = r.meta() })
	var changes map[string][]byte
	if c.outermost {
		c.origin = c.meta.StartTime
		changes = r.Meta
	}
	r.out = append(rawjson.AppendKey(r.out, "meta"), '{')
	for key, value := range rawjson.Members(text) {
		if changes[string(key)] == nil {
			r.out = r.Redact.AppendMember(r.out, string(key), value, redact.Meta)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		r.out = r.Redact.AppendMember(r.out, key, changes[key], redact.Meta)
	}
	r.out = append(r.out, '}')
}

func (r *rewriter) copyLibs() (entries []libEntry) {
	text := r.hold(nil)
	r.replay(text, func() { entries = r.libs() })
	if !r.Redact.ChangesText() || len(entries) == 0 {
		r.out = r.Redact.AppendValue(r.out, text, redact.Library)
		return entries
	}
	r.out = append(r.out, '[')
	for i, entry := range slices.Collect(rawjson.Elements(text)) {
		r.out = r.appendLib(rawjson.Separate(r.out), entry, r.Redact.Lib(entries[i].Lib))
	}
	r.out = append(r.out, ']')
	return entries
}

// appendLib appends an entry of "libs" with the names and paths that lib has.
func (r *rewriter) appendLib(dst, entry []byte, lib model.Lib) []byte {
	names := map[string]string{
		"name": lib.Name, "path": lib.Path,
		"debugName": lib.DebugName, "pdbName": lib.DebugName, "debugPath": lib.DebugPath,
	}
	dst = append(dst, '{')
	for key, value := range rawjson.Members(entry) {
		name, isName := names[string(key)]
		if isName && rawjson.Text(value) != "" {
			dst = rawjson.AppendString(rawjson.AppendKey(dst, key), name)
		} else {
			dst = r.Redact.AppendMember(dst, string(key), value, redact.Library)
		}
	}
	return append(dst, '}')
}

// copyThreads copies a list of threads. The children that the first versions have among them go last.
func (r *rewriter) copyThreads(c *processContext) {
	names := r.names.inProcess(c)
	if r.at('{') {
		r.out = append(r.out, '{')
		for key := range r.members() {
			r.out = rawjson.AppendKey(r.out, r.Redact.Name(key))
			r.keepingQuotes(func() { r.copyThread(names) })
		}
		r.out = append(r.out, '}')
		return
	}
	var children [][]byte
	r.out = append(r.out, '[')
	for range r.elements() {
		if !r.at('"') {
			r.copyItem(func() { r.copyThread(names) })
		} else if text := r.hold(nil); hasThreads(rawjson.Unquote(text)) {
			children = append(children, text)
		} else {
			r.replay(text, func() { r.copyItem(func() { r.copyThread(names) }) })
		}
	}
	for _, child := range children {
		r.replay(child, func() { r.copyChild(c) })
	}
	r.out = append(r.out, ']')
}

func (r *rewriter) inRange(cell []byte, shift float64) bool {
	time, ok := rawjson.Number(cell)
	return !ok || time+shift >= r.Start && time+shift < r.End
}

// appendInRange appends counters without the rows that are out of range, wherever their version has the table.
func (r *rewriter) appendInRange(dst, value []byte, shift float64) []byte {
	appendItems := func(dst, array []byte, keep func([]byte) bool) []byte {
		dst = append(dst, '[')
		for item := range rawjson.Elements(array) {
			if keep(item) {
				dst = r.appendInRange(rawjson.Separate(dst), item, shift)
			}
		}
		return append(dst, ']')
	}
	switch {
	case len(value) > 0 && value[0] == '[':
		return appendItems(dst, value, func([]byte) bool { return true })
	case len(value) > 0 && value[0] == '{':
		time := columnPosition(rawjson.Get(value, "schema"), "time")
		return rawjson.AppendEdited(dst, value, func(dst, key, value []byte) []byte {
			if string(key) == "data" && time != model.None {
				return appendItems(dst, value, func(row []byte) bool { return r.inRange(cellOf(row, time), shift) })
			}
			return r.appendInRange(dst, value, shift)
		})
	}
	return append(dst, value...)
}
