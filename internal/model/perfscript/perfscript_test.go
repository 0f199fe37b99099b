package perfscript

import (
	"bytes"
	"errors"
	"maps"
	"strconv"
	"strings"
	"testing"

	"tokay/internal/model/importtest"
	"tokay/internal/model/unpack"
	"tokay/model"
)

func reading(event string, salvage bool) importtest.Reader {
	return func(content *unpack.Content) (*model.Profile, error) { return Read(content, event, salvage) }
}

// fieldSets has what a sample weighs in each fixture. With a period, that is its 4 ms.
var fieldSets = map[string]float64{
	"default.txt": 4, "pid-misc-ns.txt": 4, "srcline.txt": 4, "no-chains.txt": 4,
	"no-period.txt": 1, "no-time.txt": 1, "frames-only.txt": 1,
}

func TestEverySetOfFieldsAgreesWithPerfReport(t *testing.T) {
	for name, weight := range fieldSets {
		text := importtest.File(t, name)
		if !Sniff(text) {
			t.Errorf("%s is not recognised", name)
		}
		p := importtest.MustRead(t, text, reading("", false))
		for line := range strings.Lines(string(importtest.File(t, "report.txt"))) {
			columns := strings.Fields(line)
			samples, _ := strconv.ParseFloat(columns[0], 64)
			got := importtest.Total(p, 0, columns[2])
			if got != samples*weight {
				t.Errorf("%s: %s weighs %v, want %v", name, columns[2], got, samples*weight)
			}
		}
		hasThreads := name != "frames-only.txt"
		if hasThreads && p.Threads[0].Name != "spin 2: a" || len(p.Warnings) > 0 {
			t.Errorf("%s: the thread is %q, with the warnings %q", name, p.Threads[0].Name, p.Warnings)
		}
		if p.Meta.NoTimes != (name == "no-time.txt" || !hasThreads) {
			t.Errorf("%s: NoTimes is %v", name, p.Meta.NoTimes)
		}
	}
}

func TestHeaders(t *testing.T) {
	for line, want := range map[string]header{
		"DOM Worker 3 12/34 [001] 5.250000: 7 cycles:u: ": {
			comm: "DOM Worker 3", pid: "12", tid: "34", cpu: "[001]",
			ms: 5250, hasTime: true, period: 7, hasPeriod: true, event: "cycles:u",
		},
		"kworker/0:1 9 1.000000: sched:sched_switch: prev_pid=9 ==> next_pid=0": {
			comm: "kworker/0:1", tid: "9", ms: 1000, hasTime: true, event: "sched:sched_switch",
			trace: " prev_pid=9 ==> next_pid=0",
		},
		"             cc1    -1 1.000000: faults:         7f00dead             401a f (/a)": {
			comm: "cc1", tid: "-1", ms: 1000, hasTime: true, event: "faults", frame: "401a f (/a)",
		},
		"w 7 U 2025-01-31 12:30:07.440987 2.500000: cycles: ": {comm: "w", tid: "7", ms: 2500, hasTime: true, event: "cycles"},
		"pool: 1 77      50000 cycles: ":                      {comm: "pool: 1", tid: "77", period: 50000, hasPeriod: true, event: "cycles"},
	} {
		got := parseHeader(line)
		if got != want {
			t.Errorf("%q gives %+v", line, got)
		}
	}
}

func TestFrames(t *testing.T) {
	for text, want := range map[string]frame{
		"1f std::function<void (int)>::operator()(int) const+0x1c (/opt/a (1)/lib.so (deleted))": {
			address: 0x1f, name: "std::function<void (int)>::operator()(int) const", library: "/opt/a (1)/lib.so",
		},
		"1f _ZN2ns4drawEi+0x4":                   {address: 0x1f, name: "ns::draw(int)"},
		"1f draw(int)":                           {address: 0x1f, name: "draw(int)"},
		"1f mix+0x2 (inlined)":                   {address: 0x1f, name: "mix"},
		"1f [unknown] ([unknown])":               {address: 0x1f},
		"1f memcpy@@GLIBC_2.14+0x2 (/libc+0x1f)": {address: 0x1f, name: "memcpy", library: "/libc"},
		"1f free@plt+0x0 (/a)":                   {address: 0x1f, name: "free@plt", library: "/a"},
	} {
		got, _ := parseFrame(text)
		if got != want {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

const twoEvents = `a 1 1.000000: 300 cycles:u:
	10 leaf+0x1 (inlined)
	10 f+0x1 (/a)
	21 [unknown] (/a)

a 1 1.001000: PERF_RECORD_LOST lost 7
a 1 1.002000: 2 page-faults:
	30 g+0x1 (/a)

a 1 1.004000: 100 cycles:u:
	30 g+0x1 (/a)
`

func TestEvents(t *testing.T) {
	for event, want := range map[string]map[string]float64{
		"":            {"a+0x20;f;leaf": 300, "g": 100},
		"cycles":      {"a+0x20;f;leaf": 300, "g": 100},
		"cpu-time":    {"a+0x20;f;leaf": 1, "g": 1},
		"page-faults": {"g": 2},
	} {
		p := importtest.MustRead(t, []byte(twoEvents), reading(event, false))
		got := importtest.Stacks(p, 0)
		if !maps.Equal(got, want) || len(p.Libs) != 1 || !strings.Contains(p.Warnings[0], "lost 7 records") {
			t.Errorf("%q gives %v, %d libraries and the warnings %q", event, got, len(p.Libs), p.Warnings)
		}
	}
	_, err := importtest.Read(t, []byte(twoEvents), reading("cpu-clock", false))
	if err == nil || !strings.Contains(err.Error(), `"cycles:u", "page-faults"`) {
		t.Errorf("an event that is not there gives the error %v", err)
	}
}

func TestLessUsualTexts(t *testing.T) {
	const chain = "\t              10 f+0x1 (/a)\n\t              20 main+0x1 (/a)\n\n"
	for name, c := range map[string]struct {
		text string
		want map[string]float64
	}{
		"a name in brackets": {"[NET 0] 1 1.000000: 3 cycles:\n" + chain, map[string]float64{"main;f": 3}},
		"a name like a comment": {
			"# arch : x86_64\n#2 pool 1 1.000000: 3 cycles:\n" + chain + "#2 pool 1 1.001000: 4 cycles:\n" + chain,
			map[string]float64{"main;f": 7},
		},
		"two kinds of core": {
			"a 1 1.000000: 3 cpu_atom/cycles/P:\n" + chain + "a 1 1.001000: 40 cpu_core/cycles/P:\n" + chain,
			map[string]float64{"main;f": 43},
		},
		"simpleperf's report_sample.py": {
			"cafe\t1 [007] 1.000000:\t\t3 cycles:u:\nffffff8008081000\tfault ([kernel.kallsyms])\n" +
				"        b3cea6c4\tf(int, bool) (/a)\n      7fb3cea535\tmain (/a)\n\n",
			map[string]float64{"main;f(int, bool);fault": 3},
		},
		"fields after the frame": {
			"       a 1 1.000000: 3 cycles:             4010 f(void (*)(int), int)+0x1 (/a) ABI:2    AX:0x1 \n" +
				"       a 1 1.001000: 4 cycles:             4014 f(void (*)(int), int)+0x5 (/a) ilen: 1 insn: c3\n",
			map[string]float64{"f(void (*)(int), int)": 7},
		},
	} {
		p := importtest.MustRead(t, []byte(c.text), reading("", false))
		got := importtest.Stacks(p, 0)
		if !Sniff([]byte(c.text)) || !maps.Equal(got, c.want) || len(p.Warnings) > 0 {
			t.Errorf("%s: got %v, with the warnings %q; recognised: %v", name, got, p.Warnings, Sniff([]byte(c.text)))
		}
	}
}

func TestEachCPUHasAnIdleThread(t *testing.T) {
	var text string
	for _, thread := range []string{"swapper 0 [000]", "swapper 0 [011]", "kworker 9 [001]"} {
		text += thread + " 1.000000: 1000000 cpu-clock:\n\tffffffff81000010 tick+0x1 ([kernel.kallsyms])\n\n"
	}
	p := importtest.MustRead(t, []byte(text), reading("", false))
	got := map[string]string{}
	for _, thread := range p.Threads {
		leaf := p.Frames[p.Stacks.Frame[thread.Samples.Stack[0]]]
		got[thread.Name] = p.Categories[leaf.Category].Name
	}
	if !maps.Equal(got, map[string]string{"swapper/0": "Idle", "swapper/11": "Idle", "kworker": "Kernel"}) {
		t.Errorf("got %v", got)
	}
}

func TestSamplesWithoutFramesAreReported(t *testing.T) {
	p := importtest.MustRead(t, []byte(twoEvents+"\na 1 1.005000: 100 cycles:u:\n\n"), reading("", false))
	if !strings.Contains(strings.Join(p.Warnings, " "), "no frames (1)") {
		t.Errorf("the warnings are %q", p.Warnings)
	}
}

func TestACutSampleIsLeftOut(t *testing.T) {
	cut := []byte(strings.TrimSuffix(twoEvents, "a)\n"))
	_, err := importtest.Read(t, cut, reading("", false))
	if !errors.Is(err, unpack.ErrCutOff) {
		t.Errorf("got the error %v", err)
	}
	got := importtest.Stacks(importtest.MustRead(t, cut, reading("", true)), 0)
	if !maps.Equal(got, map[string]float64{"a+0x20;f;leaf": 300}) {
		t.Errorf("salvage gives %v", got)
	}
}

func TestEditedTextReadsAlike(t *testing.T) {
	text := importtest.File(t, "default.txt")
	want := importtest.Stacks(importtest.MustRead(t, text, reading("", false)), 0)
	for edit, edited := range map[string][]byte{
		"CRLF":           bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")),
		"CR":             bytes.ReplaceAll(text, []byte("\n"), []byte("\r")),
		"spaces":         bytes.ReplaceAll(text, []byte("\t"), []byte("    ")),
		"no last end":    bytes.TrimSpace(text),
		"no blank lines": bytes.ReplaceAll(text, []byte("\n\n"), []byte("\n")),
		"a warning":      append([]byte("Failed to open /a, continuing without symbols\n"), text...),
	} {
		got := importtest.Stacks(importtest.MustRead(t, edited, reading("", false)), 0)
		if !maps.Equal(got, want) || !Sniff(edited) {
			t.Errorf("%s: got %v, want %v; recognised: %v", edit, got, want, Sniff(edited))
		}
	}
}

func TestOtherTextIsNotTaken(t *testing.T) {
	for _, text := range []string{
		"0000000000001139 T main\n0000000000001149 T spin\n",
		"# tracer: nop\n  bash-12 [000] .... 1.000000: sched_switch: a\n",
		"[    0.000000] Linux version 6.1\n",
		"f 240 554889e58d047f83\ng 250 554889e541565389\n",
		`["the output was", "a 1 1.000000: 3 cycles: x"]`,
		"all:\n\tcc a.c\n",
	} {
		if Sniff([]byte(text)) {
			t.Errorf("%q is taken for perf's", text)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(twoEvents))
	f.Add([]byte(switchRecords))
	f.Add([]byte(wholeCPUs))
	f.Add([]byte(tracedSwitch(kernelWording, 1, 5, "S", 0) + tracedSwitch(pluginWording, 2, 0, "R", 5)))
	for name := range fieldSets {
		text := importtest.File(f, name)
		f.Add(text[:min(len(text), 700)])
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		Sniff(file)
		importtest.Survives(t, file, reading("", true))
	})
}
