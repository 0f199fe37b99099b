package perfdata

import (
	"errors"
	"fmt"
	"slices"

	"tokay/internal/model/importing"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// choice is one way to show a recording.
type choice struct {
	model.Event
	// includes says for each of the recording's events whether its samples are shown.
	includes  []bool
	withWaits bool
	first     *event
	// tick is the usual time between two samples of a running thread, in ms. It is 0 if the event is no clock.
	tick float64
	// msPerCount turns a period into time.
	msPerCount float64
}

const nsPerMs = importing.NanosecondsPerMs

var errNoSamples = errors.New("this perf.data holds no samples; record a program that runs for longer")

// choose lists the choices in the profile, and returns the wanted one.
func (r *recording) choose(wanted string) (*choice, error) {
	choices := r.listChoices()
	if len(choices) == 0 {
		return nil, errNoSamples
	}
	meta := &r.builder.Profile().Meta
	for _, c := range choices {
		meta.Events = append(meta.Events, c.Event)
	}
	index, err := unpack.ChooseEvent(meta.Events, wanted, 0)
	if err != nil {
		return nil, err
	}
	meta.Event = choices[index].Name
	return choices[index], nil
}

// listChoices has one for each event with samples. Where switches were recorded, importing.WallTime comes first.
func (r *recording) listChoices() []*choice {
	choices := r.recordedChoices()
	if !r.hasSwitches {
		return choices
	}
	wall := choice{includes: make([]bool, len(r.events)), tick: 1}
	clock := slices.IndexFunc(choices, func(c *choice) bool { return c.tick > 0 })
	switch {
	case clock >= 0:
		wall = *choices[clock]
	case slices.ContainsFunc(choices, func(c *choice) bool { return !c.first.marksSwitches() }):
		return choices // Waiting cannot be added to a count.
	}
	wall.Event = importing.WallTime
	wall.withWaits = true
	return slices.Insert(choices, 0, &wall)
}

// recordedChoices joins the events that count one thing on different kinds of core. An event that was recorded
// twice, such as at two frequencies, gives two choices, since together they would count all time twice.
func (r *recording) recordedChoices() []*choice {
	type counter struct {
		name   string
		source uint32
		config uint64
	}
	periods := r.somePeriods()
	var choices []*choice
	byName := map[string]*choice{}
	recordings := map[counter]int{}
	for index, e := range r.events {
		if len(periods[index]) == 0 {
			continue
		}
		name := e.shownName()
		counted := counter{name, e.source, e.config}
		recordings[counted]++
		if recordings[counted] > 1 {
			name = fmt.Sprintf("%s-%d", name, recordings[counted])
		}
		if byName[name] == nil {
			byName[name] = r.newChoice(index, periods[index])
			byName[name].Name = name
			choices = append(choices, byName[name])
		}
		c := byName[name]
		c.includes[index] = true
		if c.Unit == model.UnitSamples && e != c.first {
			c.Unit = model.UnitMilliseconds // Their periods may differ.
		}
	}
	return choices
}

// somePeriods returns, in ascending order, the periods of some samples of each event from all over the file.
func (r *recording) somePeriods() [][]uint64 {
	const wanted = 4096
	counts := make([]int, len(r.events))
	for i := range r.samples {
		counts[r.samples[i].event]++
	}
	periods := make([][]uint64, len(r.events))
	seen := make([]int, len(r.events))
	for i := range r.samples {
		s := &r.samples[i]
		if seen[s.event]%(1+counts[s.event]/wanted) == 0 {
			periods[s.event] = append(periods[s.event], s.period)
		}
		seen[s.event]++
	}
	for _, list := range periods {
		slices.Sort(list)
	}
	return periods
}

func (r *recording) newChoice(index int, periods []uint64) *choice {
	e := r.events[index]
	c := &choice{first: e, includes: make([]bool, len(r.events))}
	c.Unit = model.UnitMilliseconds
	usual := float64(usualPeriod(periods))
	switch {
	case e.countsNanoseconds() && usual > 0:
		c.tick = usual / nsPerMs
		c.msPerCount = 1 / nsPerMs
		if periods[0] == periods[len(periods)-1] {
			c.Unit = model.UnitSamples
		}
	case e.countsCycles() && e.byFrequency && e.rate > 0 && usual > 0:
		// The kernel tunes the period until a sample comes each tick, so the usual period lasts that long.
		c.tick = 1000 / float64(e.rate)
		c.msPerCount = c.tick / usual
	default:
		c.Unit = importing.PerfEvent(e.shownName()).Unit
		if c.Unit.IsTime() { // Only its name is that of a clock.
			c.Unit = model.CountOf("events")
		}
	}
	return c
}

// usualPeriod returns the period at the middle of the sum. A plain median would be misled by the many
// tiny periods with which the kernel starts each thread.
func usualPeriod(ascending []uint64) uint64 {
	total := 0.0
	for _, period := range ascending {
		total += float64(period)
	}
	sum := 0.0
	for _, period := range ascending {
		sum += float64(period)
		if sum >= total/2 {
			return period
		}
	}
	return 0
}
