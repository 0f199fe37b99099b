package gecko

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"tokay/internal/model/unpack"
	"tokay/internal/racetest"
)

// repeated returns a gzip file of a few kilobytes, in which about 50 MB of units lie between two texts.
func repeated(before, unit, after string) string {
	megabyte := gzipped(strings.Repeat(unit, 1<<20/len(unit)))
	return gzipped(gzipped(before) + strings.Repeat(megabyte, 50) + gzipped(after))
}

func TestSmallFilesCannotTakeMuchMemory(t *testing.T) {
	racetest.Skip(t, "sync.Pool then drops buffers at random, so far more is allocated")
	const thread = `{"threads":[{`
	manyRows := thread + `"samples":{"data":[` + strings.Repeat("[],", 2_000_000)
	for name, file := range map[string]string{
		"strings":        repeated(thread+`"stringTable":[`, `"",`, `""]}]}`),
		"rows":           repeated(thread+`"samples":{"data":[`, `[],`, `[]]}}]}`),
		"cells":          repeated(thread+`"frameTable":{"func":[`, `0,`, `0]}}]}`),
		"padded numbers": gzipped(manyRows + "[" + strings.Repeat("0,", 31) + "0]]}}]}"),
		"padded texts":   gzipped(manyRows + "[" + strings.Repeat(`"",`, 31) + "0]]}}]}"),
		"threads":        gzipped(thread + "}" + strings.Repeat(",{}", 100_000) + "]}"),
		"libraries":      repeated(`{"libs":[`, `{},`, `{}],"threads":[]}`),
		"meta":           repeated(`{"meta":{`, `"a":1,`, `"a":1},"threads":[]}`),
		"listed samples": repeated(thread+`"samples":[`, `{},`, `{}]}]}`),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refused(t, file, "bytes of memory for each byte of the")
		runtime.ReadMemStats(&after)
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 600 {
			t.Errorf("%s: %d MiB were allocated in all", name, allocated)
		}
	}
}

func TestNestedStringsAndSidecarsSpendTheBudget(t *testing.T) {
	content, err := unpack.Open(t.Context(), strings.NewReader("{}"), unpacking)
	if err != nil {
		t.Fatal(err)
	}
	overBudget := content.Budget().Spend(1 << 30)
	equal(t, "a gigabyte for two bytes is refused", overBudget != nil, true)
	d := &decoder{scanner: scanBytes([]byte(`"[]"`))}
	d.budget = content.Budget()
	d.libs()
	equal(t, "JSON in a string", errors.Is(d.err, overBudget), true)
	open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("{}")), nil }
	_, err = readSidecar(open, content.Budget())
	equal(t, "a sidecar", errors.Is(err, overBudget), true)
}
