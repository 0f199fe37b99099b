package gecko

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"tokay/internal/model/cleopatra"
)

func readError(t *testing.T, text string) error {
	_, err := Read(t.Context(), strings.NewReader(text), Options{})
	return err
}

// refused checks that a text gives an error of one line that mentions want.
func refused(t *testing.T, text, want string) {
	t.Helper()
	if err := readError(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestDamageIsReportedWithItsPlace(t *testing.T) {
	for _, c := range []struct{ fixture, old, new, at, want string }{
		{"gecko-36", `[3,14,0,700]`, `[3,14,0;700]`, `;700`, `invalid JSON: found ";", expected a comma or ]`},
		{"gecko-36", `[[1,10]`, `[[6,10]`, `{"schema":{"stack":0,"time":1,"e`, "samples row 0 has stack 6, but there are only 6"},
		{"gecko-36", `[[1,10]`, `[[0.5,10]`, `{"schema":{"stack":0,"time":1,"e`, "samples row 0 has stack 0.5, but there are only 6"},
		{"gecko-36", `[[1,10]`, `[[1,"10"]`, `{"schema":{"stack":0,"time":1,"e`, "samples row 0 has text for its time"},
		{"gecko-36", `[0,1],[1,2]`, `[2,1],[1,2]`, `{"schema":{"prefix"`, "stackTable row 1 has prefix 2, but a stack's caller must come before it"},
		{"gecko-36", `[0,1],[1,2]`, `[0],[1,2]`, `{"schema":{"prefix"`, "stackTable row 1 has no frame"},
		{"gecko-36", `[0,1],[1,2]`, `7,[1,2]`, `7,[1,2]`, "a row must begin with [, not 7"},
		{"gecko-36", `[3],[4,true]`, `[-2],[4]`, `{"schema":{"location"`, "frameTable row 3 has location -2, but there are only 7"},
		{"gecko-36", `[[4,15]]`, `[[40,15]]`, `{"schema":{"name"`, "markers row 3 has stack 40, but there are only 6"},
		{"gecko-36", `[5,10,0,0,1]`, `[5,10,0,4,1]`, `{"schema":{"name"`, "markers row 0 has phase 4, but there are only 4"},
		{"gecko-36", `"schema":{"prefix":0,"frame":1},`, ``, `{"data"`, "stackTable has rows but no schema"},
		{"gecko-36", `"pausedRanges":[{`, `"threads":[ {`, `[ {`, `the key "threads" appears twice`},
		{"gecko-3", `:26}]"`, `:26}"`, `"[{`, "the JSON inside this string ends too early"},
		{"processed-75", `[0,1,1,3]`, `[0,1,3,3]`, `{"length":4,"prefixO`, "stackTable row 2 has prefixOffset 3, but a stack's caller must come before it"},
		{"processed-75", `"length":2,`, `"length":1e12,`, `{"length":1e12`, "samples has length 1e+12, but its longest column has 2 cells"},
		{"processed-75", `"lib":[0,0,0,0]`, `"lib":[0,1,0,0]`, `{"length":4,"flags"`, "frameTable row 1 has lib 1, but there are only 1"},
		{"processed-60", `"filename":[6]`, `"filename":[60]`, `{"length":1,"id"`, "sources row 0 has filename 60, but there are only 11"},
	} {
		text := strings.Replace(fixture(t, c.fixture), c.old, c.new, 1)
		refused(t, text, fmt.Sprintf("byte %d: %s", strings.Index(text, c.at), c.want))
	}
	refused(t, fixture(t, "gecko-3")+"{}", "expected the end of the file")
	packed := gzipped(fixture(t, "gecko-3"))
	refused(t, packed[:len(packed)-8]+"12345678", "invalid checksum")
}

func TestUnknownCategoryIsAWarning(t *testing.T) {
	p := mustRead(t, strings.Replace(fixture(t, "gecko-36"), "9,2,2,1]", "9,2,77,1]", 1))
	equal(t, "category", leafFrame(p, p.Threads[0].Samples.Stack[1]).Category, p.DefaultCategory())
	equal(t, "warnings", len(p.Warnings), 1)
}

func TestCutOffFiles(t *testing.T) {
	const step = 23
	for _, name := range fixtures {
		text := strings.TrimSpace(fixture(t, name))
		for size := 1; size < len(text); size += step {
			refused(t, text[:size], fmt.Sprintf("byte %d: the file is cut off", size))
			equal(t, "is ErrCutOff", errors.Is(readError(t, text[:size]), ErrCutOff), true)
			if p, err := Read(t.Context(), strings.NewReader(text[:size]), Options{Salvage: true}); err == nil {
				checkInvariants(t, p)
			} else if !errors.Is(err, ErrCutOff) {
				t.Fatalf("%s cut at %d: %v", name, size, err)
			}
		}
	}
	packed := gzipped(fixture(t, "gecko-36"))
	for _, size := range []int{3, 20, len(packed) / 2, len(packed) - 1} {
		refused(t, packed[:size], "the file is cut off")
	}
	refused(t, `{"threads":[`+strings.Repeat("\x00", 99), "byte 12: the file is cut off: zero bytes follow")
}

func TestSalvageKeepsExactlyTheCompleteThreads(t *testing.T) {
	text := fixture(t, "gecko-36")
	whole := mustRead(t, text)
	for end, threads := range map[string]int{`"Allocation"]`: 0, `"Allocation"]}`: 1, `"0x10010"]`: 1, `"0x10010"]}`: 2} {
		size := strings.Index(text, end) + len(end)
		p, err := Read(t.Context(), strings.NewReader(text[:size]), Options{Salvage: true})
		if threads == 0 {
			prints(t, "error", err, fmt.Sprintf("byte %d: the file is cut off, and no thread in it is complete", size))
			continue
		}
		prints(t, "warning", p.Warnings, fmt.Sprintf("[byte %d: the file is cut off; only its complete threads (%d) are shown]", size, threads))
		for i, thread := range p.Threads {
			equal(t, "stacks", spellStacks(p, thread.Samples.Stack), spellStacks(whole, whole.Threads[i].Samples.Stack))
		}
	}
}

func TestLimits(t *testing.T) {
	refused(t, `{"a":`+strings.Repeat("[", maxDepth), "over the limit of 1000 levels of nesting")
	refused(t, `{"threads":[{"samples":{"data":[[`+strings.Repeat("0,", maxColumns)+"0]", "over the limit of 32 cells in one row")
	refused(t, gzipped(gzipped(gzipped(gzipped(gzipped("{}"))))), "over the limit of 4 layers of compression")
	refused(t, `{"processes":[`+strings.Repeat("{},", maxThreads+1), "over the limit of 200000 threads and processes")
	refused(t, "s-a\n"+strings.Repeat("c-a\n", cleopatra.MaxFrames+1), "over the limit of 1000000 frames in one sample")
	refused(t, `{"threads":[{"samples":[{"frames":[`+strings.Repeat(`"a",`, cleopatra.MaxFrames+1), "over the limit of 1000000 frames in one sample")
	refused(t, `{"threads":[{"samples":[`+strings.Repeat("{},", cleopatra.MaxRows+1), "over the limit of 2000000 samples or markers")
	bomb := gzipped("{") + strings.Repeat(gzipped(strings.Repeat(" ", 1<<20)), 1000)
	refused(t, gzipped(bomb), "over the limit of 300 bytes unpacked for each byte of the file")
}

func TestCancelDoesNotWaitForInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	defer w.Close()
	go func() {
		_, _ = io.WriteString(w, `{"threads":[`)
		cancel()
	}()
	_, err := Read(ctx, r, Options{})
	equal(t, "error", err, context.Canceled)
}

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("a bug") }

// The first bytes are read by one goroutine, and the rest by another.
func TestPanicWhileReadingIsNotBlamedOnTheFile(t *testing.T) {
	for _, before := range []string{"", `{"threads":[` + strings.Repeat(" ", 2*chunkSize)} {
		_, err := Read(t.Context(), io.MultiReader(strings.NewReader(before), panickingReader{}), Options{Salvage: true})
		prints(t, "error", err, "internal error in Tokay: a bug")
	}
}

func TestPanicWhileBuildingStopsTheParser(t *testing.T) {
	stopped := false
	queue := newBuildQueue(t.Context(), nil, func() { stopped = true })
	queue.jobs <- func() { panic("a bug") }
	for range 2 * jobsPerCore * runtime.GOMAXPROCS(0) {
		queue.jobs <- func() { t.Error("a job ran after the panic") }
	}
	queue.wait()
	prints(t, "result", []any{stopped, queue.builder.err}, "[true internal error in Tokay: a bug]")
}
