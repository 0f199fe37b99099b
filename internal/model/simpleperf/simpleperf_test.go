package simpleperf

import (
	"bytes"
	"errors"
	"maps"
	"strings"
	"testing"

	"tokay/internal/model/importtest"
	"tokay/internal/model/unpack"
	"tokay/model"
)

func reading(event string, salvage bool) importtest.Reader {
	return func(content *unpack.Content) (*model.Profile, error) { return Read(content, event, salvage) }
}

func TestEachEventHasItsOwnWeights(t *testing.T) {
	for event, want := range map[string]map[string]float64{
		"":                   {"Main.onCreate;draw()": 2.5, "Main.onCreate": 1},
		"sched:sched_switch": {"Main.onCreate;wait()": 1},
		"off-cpu":            {"Main.onCreate;wait()": 20},
	} {
		got := importtest.Stacks(importtest.MustRead(t, importtest.File(t, "offcpu.trace"), reading(event, false)), 0)
		if !maps.Equal(got, want) {
			t.Errorf("%q gives %v", event, got)
		}
	}
}

func TestWhatComesAfterTheSamples(t *testing.T) {
	p := importtest.MustRead(t, importtest.File(t, "offcpu.trace"), reading("", false))
	render := p.Threads[1]
	if render.Name != "RenderThread" || render.PID != "10" || render.ProcessName != "org.example.app" {
		t.Errorf("the second thread is %q of %s, %q", render.Name, render.PID, render.ProcessName)
	}
	got := importtest.Stacks(p, 1)
	if got["libdraw.so+0x2090"] != 1 || !strings.Contains(p.Warnings[0], "lost 2 samples") {
		t.Errorf("got %v, and the warnings %q", got, p.Warnings)
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	file := importtest.File(t, "offcpu.trace")
	for size := len(magic); size < len(file); size++ {
		_, err := importtest.Read(t, file[:size], reading("", false))
		if !errors.Is(err, unpack.ErrCutOff) {
			t.Fatalf("the first %d bytes give the error %v", size, err)
		}
	}
	beforeNames, _, _ := bytes.Cut(file, []byte("libdraw"))
	got := importtest.Stacks(importtest.MustRead(t, beforeNames, reading("", true)), 0)
	if !maps.Equal(got, map[string]float64{"0x100;0x2010": 2.5, "0x100": 1}) {
		t.Errorf("salvage gives %v", got)
	}
}

func TestRefusals(t *testing.T) {
	for rest, want := range map[string]string{
		"\x02\x00":                         "version 2",
		"\x01\x00\xff\xff\xff\x7f":         "over the limit",
		"\x01\x00\x02\x00\x00\x00\x0a\x05": "byte 12: a record of the simpleperf report is damaged",
	} {
		_, err := importtest.Read(t, []byte(magic+rest), reading("", true))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v", rest, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(importtest.File(f, "offcpu.trace"))
	f.Fuzz(func(t *testing.T, file []byte) {
		importtest.Survives(t, file, reading("", true))
		importtest.Survives(t, file, reading(offCPUEvent, true))
	})
}
