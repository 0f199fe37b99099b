package perfdata

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"tokay/internal/model/unpack"
	"tokay/internal/seedtest"
	"tokay/model"
)

func TestMain(m *testing.M) {
	seedtest.FixSeed()
	os.Exit(m.Run())
}

// pack writes numbers in little-endian order, and texts with their zero bytes up to a multiple of 8.
func pack(values ...any) []byte {
	var out []byte
	for _, value := range values {
		switch v := value.(type) {
		case int:
			out = binary.LittleEndian.AppendUint64(out, uint64(v))
		case string:
			out = append(out, v...)
			out = append(out, make([]byte, 8-len(v)%8)...)
		default:
			out, _ = binary.Append(out, binary.LittleEndian, v)
		}
	}
	return out
}

func packRecord(kind uint32, misc uint16, values ...any) []byte {
	body := pack(values...)
	return pack(kind, misc, uint16(recordHeaderSize+len(body)), body)
}

// testEvent has the fields of every test's events.
type testEvent struct {
	source       uint32
	config, rate int
	flags        uint64
	fields       uint64 // beyond usualFields
	registers    uint64
}

const (
	usualFields = fieldIdentifier | fieldIP | fieldThread | fieldTime | fieldCPU | fieldChain
	ms          = 1_000_000
)

var (
	clockEvent  = testEvent{source: sourceSoftware, config: 0, rate: ms}
	faultEvent  = testEvent{source: sourceSoftware, config: 2, rate: 7}
	switchEvent = testEvent{source: sourceSoftware, config: 3, rate: 1}
)

func (e testEvent) attributes() []byte {
	const size, withTrailers, stackBytes, monotonicClock = 96, 1 << 18, 64, 1
	saved := uint32(0)
	if e.fields&fieldUserStack != 0 {
		saved = stackBytes
	}
	return pack(e.source, uint32(size), e.config, e.rate, e.fields|usualFields, 0, e.flags|withTrailers,
		0, 0, 0, 0, e.registers, saved, uint32(monotonicClock))
}

// writer writes a recording. An event's ID is its index plus 1.
type writer struct {
	events   []testEvent
	records  []byte
	buildIDs []byte
}

func newWriter(events ...testEvent) *writer { return &writer{events: events} }

// at is where a record comes from. Its time is in ms.
type at struct {
	time     float64
	pid, tid int32
}

func (a at) pack() []byte { return pack(a.pid, a.tid, int(a.time*ms), 0) }

func (w *writer) add(a at, kind uint32, misc uint16, values ...any) {
	w.records = append(w.records, packRecord(kind, misc, pack(values...), a.pack(), 1)...)
}

func (w *writer) comm(a at, name string) { w.add(a, recordComm, 0, a.pid, a.tid, name) }
func (w *writer) exec(a at, name string) { w.add(a, recordComm, miscExec, a.pid, a.tid, name) }
func (w *writer) exit(a at)              { w.add(a, recordExit, 0, a.pid, a.pid, a.tid, a.tid, 0) }

func (w *writer) fork(child at, parent int32) {
	w.add(child, recordFork, 0, child.pid, parent, child.tid, parent, 0)
}

func (w *writer) mmap(a at, start, size, offset int, path string) {
	w.add(a, recordMmap2, modeUser, a.pid, a.tid, start, size, offset, 0, 0, 0, 0, path)
}

func (w *writer) mmapKernel(start, size, offset uint64, path string) {
	w.add(at{pid: -1}, recordMmap, modeKernel, int32(-1), int32(0), start, size, offset, path)
}

func (w *writer) buildID(mode uint16, id []byte, path string) {
	padded := append(slices.Clone(id), make([]byte, 24-len(id))...)
	w.buildIDs = append(w.buildIDs, packRecord(0, mode, int32(-1), padded, path)...)
}

// sample adds one in user space, with a chain that is innermost first.
func (w *writer) sample(a at, event int, chain ...uint64) {
	w.rawSample(a, event, modeUser, chain[0], len(chain)+1, uint64(contextUser), chain)
}

// rawSample adds one whose fields after the CPU are given.
func (w *writer) rawSample(a at, event int, mode uint16, ip uint64, rest ...any) {
	w.records = append(w.records, packRecord(recordSample, mode, event+1, ip, a.pack(), pack(rest...))...)
}

func (w *writer) file() []byte {
	var ids, table []byte
	for i, e := range w.events {
		table = append(table, pack(e.attributes(), fileHeaderSize+len(ids), 8)...)
		ids = append(ids, pack(i+1)...)
	}
	tableAt := fileHeaderSize + len(ids)
	recordsAt := tableAt + len(table)
	header := pack([]byte(magic), fileHeaderSize, len(table)/len(w.events), tableAt, len(table),
		recordsAt, len(w.records), 0, 0, 1<<featureBuildIDs, 0, 0, 0)
	features := pack(recordsAt+len(w.records)+sectionSize, len(w.buildIDs), w.buildIDs)
	return slices.Concat(header, ids, table, w.records, features)
}

func (w *writer) pipe() []byte {
	out := pack([]byte(magic), pipeHeaderSize)
	for i, e := range w.events {
		out = append(out, packRecord(recordAttributes, 0, e.attributes(), i+1)...)
	}
	return append(out, w.records...)
}

// compressed returns a writer of the same records as "perf record -z" has them: one stream that never ends,
// flushed in the middle of records.
func (w *writer) compressed(kind uint32) *writer {
	out := &writer{events: w.events, buildIDs: w.buildIDs}
	var packed bytes.Buffer
	encoder, _ := zstd.NewWriter(&packed, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16))
	for part := range slices.Chunk(w.records, 100) {
		_, _ = encoder.Write(part)
		_ = encoder.Flush()
		body := packed.Bytes()
		if kind == recordCompressed2 {
			body = pack(len(body), body, make([]byte, -len(body)&7))
		}
		const finishedRound = 68
		out.records = slices.Concat(out.records, packRecord(kind, 0, body), packRecord(finishedRound, 0))
		packed.Reset()
	}
	return out
}

func read(t testing.TB, data []byte, options Options) (*model.Profile, error) {
	options.Reopen = func() (*unpack.Content, error) {
		return unpack.Open(t.Context(), bytes.NewReader(data), unpack.Options{Wanted: Sniff})
	}
	content, err := options.Reopen()
	if err != nil {
		return nil, err
	}
	return Read(t.Context(), content, options)
}

func mustRead(t *testing.T, data []byte, options Options) *model.Profile {
	t.Helper()
	p, err := read(t, data, options)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// framesOf spells a stack, outermost first. An address is its library and its position there.
func framesOf(p *model.Profile, stack model.StackID) []string {
	var frames []string
	for ; stack != model.None; stack = p.Stacks.Parent[stack] {
		frame := p.Frames[p.Stacks.Frame[stack]]
		if frame.Func != model.None {
			frames = append(frames, p.Funcs[frame.Func].Name)
			continue
		}
		lib := &p.Libs[frame.Lib]
		address := lib.Addresses[frame.Address]
		frames = append(frames, fmt.Sprintf("%s+%x", lib.Name, address.Value+address.Offset))
	}
	slices.Reverse(frames)
	return frames
}

// listing has a line for each sample: its thread, its stack and its weight.
func listing(p *model.Profile) []string {
	var lines []string
	for _, thread := range p.Threads {
		for row, stack := range thread.Samples.Stack {
			lines = append(lines, fmt.Sprintf("%s/%s %s: %s %g",
				thread.PID, thread.TID, thread.Name, strings.Join(framesOf(p, stack), " "), thread.Samples.WeightOf(row)))
		}
	}
	return lines
}

func wantListing(t *testing.T, p *model.Profile, want ...string) {
	t.Helper()
	got := listing(p)
	if !slices.Equal(got, want) {
		t.Errorf("the samples are\n%s\nand not\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func wantWarning(t *testing.T, p *model.Profile, part string) {
	t.Helper()
	if len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], part) {
		t.Errorf("the warnings are %q, and not one with %q", p.Warnings, part)
	}
}
