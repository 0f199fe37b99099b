package gecko

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"flag"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tokay/internal/racetest"
	"tokay/model"
)

const recordings = "../../testdata/profiles/"

var corpus = flag.String("corpus", recordings, "folder of profiles, each with a NAME.expected.json")

// expectedThread holds the Firefox Profiler's figures.
type expectedThread struct {
	Name, PID, TID   string
	Samples, Markers int
	Weight           float64
	Functions        []struct {
		Name        string
		Self, Total float64
	}
}

func TestRecordingsGiveTheFirefoxProfilersFigures(t *testing.T) {
	answers, _ := filepath.Glob(filepath.Join(*corpus, "*.expected.json"))
	if len(answers) == 0 {
		t.Fatal("no recordings")
	}
	for _, answer := range answers {
		t.Run(filepath.Base(answer), func(t *testing.T) {
			var want struct{ Threads []expectedThread }
			if err := json.Unmarshal([]byte(fileText(t, answer)), &want); err != nil {
				t.Fatal(err)
			}
			p := mustRead(t, fileText(t, strings.TrimSuffix(answer, ".expected.json")))
			prints(t, "warnings", p.Warnings, "[]")
			if len(p.Threads) != len(want.Threads) {
				t.Fatalf("%d threads, want %d", len(p.Threads), len(want.Threads))
			}
			for i := range want.Threads {
				compareThread(t, p, &p.Threads[i], &want.Threads[i])
			}
		})
	}
}

func compareThread(t *testing.T, p *model.Profile, got *model.Thread, want *expectedThread) {
	equal(t, "thread", [3]string{got.Name, got.PID, got.TID}, [3]string{want.Name, want.PID, want.TID})
	equal(t, "markers", got.Markers.Len(), want.Markers)
	weights, samples, weight := map[model.StackID]float64{}, 0, 0.0
	for row, stack := range got.Samples.Stack {
		if stack != model.None {
			weights[stack] += got.Samples.WeightOf(row)
			samples, weight = samples+1, weight+got.Samples.WeightOf(row)
		}
	}
	equal(t, "samples", samples, want.Samples)
	equal(t, "weight", weight, want.Weight)
	self, total := map[string]float64{}, map[string]float64{}
	for stack, weight := range weights {
		frames := lookups(p, stack)
		self[frames[0].name] += weight
		for _, function := range want.Functions {
			if slices.ContainsFunc(frames, func(frame lookup) bool { return frame.name == function.Name }) {
				total[function.Name] += weight
			}
		}
	}
	for _, f := range want.Functions {
		equal(t, f.Name, [2]float64{self[f.Name], total[f.Name]}, [2]float64{f.Self, f.Total})
	}
}

// The Firefox Profiler made the JSLB file from the raw one, so it is an independent reading.
func TestRawRecordingEqualsItsProcessedForm(t *testing.T) {
	racetest.Skip(t, "TestRecordingsGiveTheFirefoxProfilersFigures reads the same files")
	raw := mustRead(t, fileText(t, recordings+"firefox-157.json.gz"))
	processed := mustRead(t, fileText(t, recordings+"firefox-157-processed.jslb.gz"))
	near := func(a, b float64) bool { return a == b || a-b < 1e-3 && b-a < 1e-3 }
	for i, a := range raw.Threads {
		b := processed.Threads[i]
		if !slices.EqualFunc(a.Samples.Time, b.Samples.Time, near) {
			t.Errorf("thread %d: sample times differ", i)
		}
		equal(t, "lifetime", near(a.ProcessStart, b.ProcessStart) && near(a.Start, b.Start), true)
		for row, stack := range a.Samples.Stack {
			if !slices.Equal(lookups(raw, stack), lookups(processed, b.Samples.Stack[row])) {
				t.Fatalf("thread %d, sample %d:\n%v\n%v", i, row, lookups(raw, stack), lookups(processed, b.Samples.Stack[row]))
			}
		}
		sameCause := func(x, y model.Cause) bool {
			return near(x.Time, y.Time) && x.TID == y.TID && slices.Equal(lookups(raw, x.Stack), lookups(processed, y.Stack))
		}
		if !slices.EqualFunc(byTime(a.Markers.Causes), byTime(b.Markers.Causes), sameCause) {
			t.Errorf("thread %d: markers' stacks differ", i)
		}
	}
	equal(t, "counters", len(raw.Counters), len(processed.Counters))
	for i, a := range raw.Counters {
		b := processed.Counters[i]
		equal(t, a.Name, a.MainThread == b.MainThread && a.PID == b.PID && slices.EqualFunc(a.Time, b.Time, near), true)
	}
}

func byTime(causes []model.Cause) []model.Cause {
	return slices.SortedStableFunc(slices.Values(causes), func(a, b model.Cause) int { return cmp.Compare(a.Time, b.Time) })
}

type lookup struct {
	name     string // of a function, or a library's ID
	address  uint64
	category model.CategoryID
}

func lookups(p *model.Profile, stack model.StackID) (frames []lookup) {
	for ; stack != model.None; stack = p.Stacks.Parent[stack] {
		if f := p.Frames[p.Stacks.Frame[stack]]; f.Func != model.None {
			frames = append(frames, lookup{p.Funcs[f.Func].Name, uint64(f.Line), f.Category})
		} else {
			frames = append(frames, lookup{p.Libs[f.Lib].ID, p.Libs[f.Lib].Addresses[f.Address].Guess(), f.Category})
		}
	}
	return frames
}

func inflated(t testing.TB, recording string) []byte {
	inflater, err := gzip.NewReader(strings.NewReader(fileText(t, recordings+recording)))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(inflater)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"firefox-esr-153.json.gz", "firefox-esr-153-processed-75.json.gz"} {
		text := inflated(b, name)
		b.Run(strings.TrimSuffix(name, ".json.gz"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(b.Context(), bytes.NewReader(text), Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
