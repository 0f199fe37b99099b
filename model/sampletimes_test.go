package model

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestSampleTimes(t *testing.T) {
	firefox := Meta{Interval: 1, Product: "Firefox", CPUUnit: "µs"}
	other := Meta{Interval: 1, CPUUnit: "µs"}
	converted := Meta{Interval: 1, Product: "Firefox", Rest: map[string][]byte{"presymbolicated": []byte("true")}}
	nan := math.NaN()
	for name, c := range map[string]struct {
		meta    Meta
		samples Samples
		paused  []PausedRange
		want    string // each sample as START..END=MS
	}{
		"missed ticks": {
			meta: firefox, samples: Samples{Time: []float64{0, 1, 5, 6}},
			want: "0..1=1 1..2=1 2..6=4 6..7=1",
		},
		"perf's output, converted": {
			meta: converted, samples: Samples{Time: []float64{0, 1, 5, 6}},
			want: "0..1=1 1..2=1 5..6=1 6..7=1",
		},
		"pauses out of order": {
			meta: firefox, samples: Samples{Time: []float64{0, 30, 34, 90}, CPU: []float64{0, 30e3, 4e3, 56e3}},
			paused: []PausedRange{{Start: 40, End: math.Inf(1)}, {Start: 0.5, End: 29.5}},
			want:   "0..1=1 30..31=1 31..35=4 90..91=1",
		},
		"long silences: unknown, busy, nearly asleep": {
			meta: firefox, samples: Samples{Time: []float64{0, 1, 2001, 3001, 4001}, CPU: []float64{0, 1e3, nan, 9e5, 10}},
			want: "0..1=1 1..2=1 2001..2002=1 2002..3002=1000 4001..4002=1",
		},
		"sleep, then a lost sample": {
			meta: other, samples: Samples{Time: []float64{0, 1, 50, 90}, CPU: []float64{1e3, 1e3, 1e3, 3e3}},
			want: "0..1=1 1..2=1 50..51=1 88..91=3",
		},
		"a first run that is stamped at its end": {
			meta: other, samples: Samples{Time: []float64{99, 100}, Weight: []float64{100, 1}, CPU: []float64{0, 1e3}},
			want: "0..100=100 100..101=1",
		},
		"samply at 10 ms, where a wait begins with a sample that hardly ran": {
			meta: other,
			samples: Samples{
				Time: []float64{0, 10, 910, 920}, Weight: []float64{1, 1, 90, 1}, CPU: []float64{1e4, 40, 0, 1e4},
			},
			want: "0..10=10 10..20=10 20..920=900 920..930=10",
		},
		"Vernier at 10 ms": {
			meta:    Meta{Interval: 1, Product: "Ruby/Vernier"},
			samples: Samples{Time: []float64{0, 60}, Weight: []float64{6, 4}},
			want:    "0..60=60 60..100=40",
		},
		"weights that are no runs": {
			meta: firefox, samples: Samples{Time: []float64{0, 1, 2}, Weight: []float64{30, 5, 900}},
			want: "0..1=30 1..2=5 2..3=900",
		},
		"differences": {
			meta: firefox, samples: Samples{Time: []float64{0, 0, 5}, Weight: []float64{-1, 1, nan}},
			want: "0..1=-1 1..1=1 5..6=0",
		},
		"durations from the stamp": {
			meta: other, samples: Samples{Time: []float64{0, 7, 20}, Weight: []float64{7, 0.5, 3}, Unit: UnitMilliseconds},
			want: "0..7=7 7..7.5=0.5 20..23=3",
		},
		"durations up to the stamp": {
			meta: other, samples: Samples{Time: []float64{7, 7.5, 10.5}, Weight: []float64{7, 0.5, 3}, Unit: UnitMilliseconds},
			want: "0..7=7 7..7.5=0.5 7.5..10.5=3",
		},
		"bytes": {
			meta: firefox, samples: Samples{Time: []float64{0, 9}, Weight: []float64{64, 8}, Unit: UnitBytes},
			want: "0..1=0 9..10=0",
		},
	} {
		c.samples.Stack = make([]StackID, len(c.samples.Time))
		p := &Profile{Meta: c.meta, Threads: []Thread{{Samples: c.samples, Paused: c.paused}}}
		times := p.SampleTimes()[0]
		var got []string
		for row := range times.Len() {
			time := times.At(row)
			got = append(got, fmt.Sprintf("%v..%v=%v", time.Start, time.End, time.Ms))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, strings.Join(got, " "), c.want)
		}
	}
}

func TestAThreadThatWakesOnATimerKeepsTheSamplersTick(t *testing.T) {
	every := func(gap, cpu float64) Thread {
		var s Samples
		for row := range 50 {
			s.Stack, s.Time = append(s.Stack, 0), append(s.Time, gap*float64(row))
			s.CPU = append(s.CPU, cpu)
		}
		return Thread{Samples: s}
	}
	for name, threads := range map[string][]Thread{
		"by its CPU use":    {every(16, 1000)},
		"by another thread": {every(16, 0), every(1, 0)},
	} {
		p := &Profile{Meta: Meta{Interval: 1, CPUUnit: "µs"}, Threads: threads}
		if got := p.SampleTimes()[0].At(9).Ms; got != 1 {
			t.Errorf("%s: a sample lasts %v ms", name, got)
		}
	}
}
