package pprof

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"tokay/internal/model/importtest"
	"tokay/internal/model/unpack"
	"tokay/model"
)

func reading(event string, salvage bool) importtest.Reader {
	return func(content *unpack.Content) (*model.Profile, error) { return Read(content, event, salvage) }
}

func TestSampleTypesAgreeWithGoToolPprof(t *testing.T) {
	for _, c := range []struct {
		file, event, function string
		unit                  model.WeightUnit
		total                 float64
	}{
		{"cpu.pb.gz", "", "main.hashWord", model.UnitMilliseconds, 1230},
		{"cpu.pb.gz", "", "main.fold", model.UnitMilliseconds, 240},
		{"cpu.pb.gz", "samples", "main.fold", model.CountOf("samples"), 24},
		{"heap.pb.gz", "", "main.main", model.UnitBytes, 11129790},
		{"heap.pb.gz", "alloc_space", "main.rank", model.UnitBytes, 49152000},
		{"heap.pb.gz", "alloc_objects", "main.tokenize", model.CountOf("objects"), 973444},
	} {
		file := importtest.File(t, c.file)
		if !Sniff(unpack.Head(bytes.NewReader(file))) {
			t.Errorf("%s is not recognised", c.file)
		}
		p := importtest.MustRead(t, file, reading(c.event, false))
		total := importtest.Total(p, 0, c.function)
		if len(p.Threads) != 1 || total != c.total || p.Threads[0].Samples.Unit != c.unit {
			t.Errorf("%+v: got %v %s in the first of %d threads", c, total, p.Threads[0].Samples.Unit, len(p.Threads))
		}
	}
}

// labelled returns a profile with a sample of one second for each set of labels.
func labelled(t testing.TB, labels ...map[string][]string) []byte {
	function := &profile.Function{ID: 7, SystemName: "_ZN2ns4drawEi"}
	mapping := &profile.Mapping{ID: 3, Start: 0x5000, Limit: 0x6000, Offset: 0x1000, File: "/opt/app"}
	p := &profile.Profile{
		SampleType:        []*profile.ValueType{{Type: "cpu", Unit: "seconds"}, {Type: "samples", Unit: "count"}},
		DefaultSampleType: "cpu",
		Function:          []*profile.Function{function},
		Mapping:           []*profile.Mapping{mapping},
		Location: []*profile.Location{
			{ID: 9, Line: []profile.Line{{Function: function}}},
			{ID: 4, Mapping: mapping, Address: 0x5020},
			{ID: 5, Address: 0xbeef},
		},
	}
	for _, set := range labels {
		p.Sample = append(p.Sample, &profile.Sample{Location: p.Location, Value: []int64{1, 1}, Label: set})
	}
	var file bytes.Buffer
	err := p.WriteUncompressed(&file)
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func threadNames(p *model.Profile) []string {
	var names []string
	for _, thread := range p.Threads {
		names = append(names, thread.Name)
	}
	return names
}

func TestLabelsBecomeThreads(t *testing.T) {
	shop := map[string][]string{"route": {"/shop"}, "thread name": {"io"}}
	p := importtest.MustRead(t, labelled(t, shop, nil, shop, map[string][]string{"tid": {"12"}}), reading("", false))
	if !slices.Equal(threadNames(p), []string{"No labels", "Thread 12", "io, route=/shop"}) {
		t.Fatalf("the threads are %q", threadNames(p))
	}
	got := importtest.Stacks(p, 2)
	if !maps.Equal(got, map[string]float64{"0xbeef;app+0x1020;ns::draw(int)": 2000}) {
		t.Errorf("got %v", got)
	}
}

func TestALabelThatIsNewForEachSampleMakesNoThreads(t *testing.T) {
	var labels []map[string][]string
	for i := range maxLabelSets + 1 {
		labels = append(labels, map[string][]string{"span": {fmt.Sprint(i)}, "side": {fmt.Sprint(i % 2)}})
	}
	p := importtest.MustRead(t, labelled(t, labels...), reading("", false))
	if !slices.Equal(threadNames(p), []string{"side=0", "side=1"}) || !strings.Contains(p.Warnings[0], `"span"`) {
		t.Errorf("got %d threads, and the warnings %q", len(p.Threads), p.Warnings)
	}
}

func TestFramesThatTheFileDrops(t *testing.T) {
	const whole = "0xbeef;app+0x1020;ns::draw(int)"
	for _, c := range []struct {
		drop, keep, stack string
		warnings          int
	}{
		{"malloc|ns::.*", "", "0xbeef;app+0x1020", 0},
		{"malloc|ns::.*", "ns::draw", whole, 0},
		{"ns::(", "", whole, 1},
		{"(.?){1000}", "", whole, 1},
	} {
		original, err := profile.ParseData(labelled(t, nil))
		if err != nil {
			t.Fatal(err)
		}
		original.DropFrames = c.drop
		original.KeepFrames = c.keep
		var file bytes.Buffer
		err = original.Write(&file)
		if err != nil {
			t.Fatal(err)
		}
		p := importtest.MustRead(t, file.Bytes(), reading("", false))
		got := importtest.Stacks(p, 0)
		if got[c.stack] != 1000 || len(p.Warnings) != c.warnings {
			t.Errorf("%+v: got %v, with the warnings %q", c, got, p.Warnings)
		}
	}
}

func TestACutFile(t *testing.T) {
	file := importtest.File(t, "cpu.pb.gz")
	_, err := importtest.Read(t, file[:len(file)/2], reading("", true))
	if !errors.Is(err, unpack.ErrCutOff) || !strings.Contains(err.Error(), "names") {
		t.Errorf("a file without its strings gives the error %v", err)
	}
	withoutChecksum := file[:len(file)-4]
	_, err = importtest.Read(t, withoutChecksum, reading("", false))
	if !errors.Is(err, unpack.ErrCutOff) {
		t.Errorf("got the error %v", err)
	}
	p := importtest.MustRead(t, withoutChecksum, reading("", true))
	if importtest.Total(p, 0, "main.hashWord") != 1230 || len(p.Warnings) != 1 {
		t.Errorf("salvage lost samples, or has the warnings %q", p.Warnings)
	}
}

func TestOtherFilesAreNotTaken(t *testing.T) {
	for _, text := range []string{"", "\n\nHello, world\n", "HHHHHHHHHHHHHHHHHHHHHHHH", "2026-01-02 started\n", "\x7fELF\x02"} {
		if Sniff([]byte(text)) {
			t.Errorf("%q is taken for pprof", text)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(labelled(f, nil, map[string][]string{"pid": {"1"}, "a": {"b", "c"}}))
	f.Add(importtest.File(f, "heap.pb.gz"))
	f.Fuzz(func(t *testing.T, file []byte) {
		Sniff(file)
		importtest.Survives(t, file, reading("", true))
	})
}
