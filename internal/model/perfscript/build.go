package perfscript

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"tokay/internal/model/importing"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// choice is one way to show the text.
type choice struct {
	model.Event
	// samples is nil if there is nothing but waits.
	samples *eventSamples
	// clock is set for importing.WallTime. It is the unit that the samples have without the waits.
	clock model.WeightUnit
}

// listChoices has one for each event. Where the text tells of waits, importing.WallTime comes first.
func (r *reader) listChoices() []choice {
	events := r.samples.describeEvents()
	cycles := -1
	if r.samples.hasTimes {
		events, cycles = importing.WithCPUTime(events)
	}
	var choices []choice
	for i, recorded := range r.samples.events {
		choices = append(choices, choice{Event: events[i], samples: recorded})
	}
	if cycles >= 0 {
		choices = append(choices, choice{Event: events[len(events)-1], samples: r.samples.events[cycles]})
	}
	// Samples without the name of their event may be of any.
	if !r.samples.hasTimes || events[0].Name == "" || !r.switches.tellsOfWaits() {
		return choices
	}
	wall := choice{Event: importing.WallTime, clock: model.UnitMilliseconds}
	clock := slices.IndexFunc(choices, func(c choice) bool { return c.Unit.IsTime() })
	switch {
	case clock >= 0:
		wall.samples = choices[clock].samples
		wall.clock = choices[clock].Unit
	case slices.ContainsFunc(choices, func(c choice) bool { return !importing.MarksSwitches(c.Name) }):
		return choices // Waiting cannot be added to a count.
	}
	return slices.Insert(choices, 0, wall)
}

// choose lists the choices in the profile, and returns the wanted one.
func (r *reader) choose(wanted string) (choice, error) {
	choices := r.listChoices()
	if choices[0].Name == "" {
		return choices[0], nil
	}
	var events []model.Event
	for _, c := range choices {
		events = append(events, c.Event)
	}
	// The samples of switches are recorded for the stacks of waits, and often happen to come first.
	usual := slices.IndexFunc(events, func(event model.Event) bool { return !importing.MarksSwitches(event.Name) })
	index, err := unpack.ChooseEvent(events, wanted, max(usual, 0))
	if err != nil {
		return choice{}, err
	}
	r.builder.SetEvents(events, index)
	return choices[index], nil
}

func (r *reader) finish(wanted string) (*model.Profile, error) {
	if len(r.samples.events) == 0 {
		return nil, errors.New("perf script's text holds no samples")
	}
	shown, err := r.choose(wanted)
	if err != nil {
		return nil, err
	}
	meta := &r.builder.Profile().Meta
	meta.NoTimes = !r.samples.hasTimes
	meta.StackWalk = slices.ContainsFunc(r.frames, func(f frame) bool { return f.inChain })
	r.warnOfMissingFrames(shown.samples)
	threads, err := r.threadsOf(shown.samples, cmp.Or(shown.clock, shown.Unit))
	if err == nil && shown.clock != "" {
		threads, err = r.withWaits(threads)
	}
	if err != nil {
		return nil, err
	}
	if len(threads) == 0 {
		return nil, errors.New("no thread waits in this text; choose another event")
	}
	for _, thread := range threads {
		r.builder.AddThread(thread)
	}
	if slices.ContainsFunc(r.builder.Profile().Frames, func(f model.Frame) bool { return f.Category == categoryIdle }) {
		r.builder.SetCategories(importing.NativeCategories(importing.Idle))
	}
	importing.NameProcesses(r.builder.Profile().Threads)
	return r.builder.Finish()
}

func (r *reader) resolve(stacks []importing.PendingStack) []model.StackID {
	return r.stacks.Resolve(r.builder, stacks, r.frameOf)
}

func (r *reader) frameOf(number int32) model.FrameID {
	if number < 0 {
		return r.frames[^number].addTo(r.builder, true)
	}
	return r.frames[number].addTo(r.builder, false)
}

// warnOfMissingFrames tells of the samples that no share counts. perf prints no frame where it fails to unwind.
func (r *reader) warnOfMissingFrames(event *eventSamples) {
	if len(r.frames) == 0 {
		r.builder.Warn("its samples have no frames; run perf script with the fields ip, sym and dso")
		return
	}
	if event != nil && event.frameless > 0 {
		r.builder.Warn(fmt.Sprintf("samples for which perf printed no frames (%d) are left out; perf.data itself has them",
			event.frameless))
	}
}

func (r *reader) threadsOf(event *eventSamples, unit model.WeightUnit) ([]model.Thread, error) {
	if event == nil {
		return nil, nil
	}
	var threads []model.Thread
	for _, recorded := range event.threads {
		thread := recorded.describe(unit, r.samples.hasTimes, event.hasPeriods)
		thread.Samples.Stack = r.resolve(recorded.stacks)
		threads = append(threads, thread)
		err := r.builder.Charge(0)
		if err != nil {
			return nil, err
		}
	}
	return threads, nil
}

// withWaits adds the waits to the threads of a clock, and adds the threads that only waited.
func (r *reader) withWaits(threads []model.Thread) ([]model.Thread, error) {
	tick := cmp.Or(importing.UsualInterval(threads), 1)
	r.builder.Profile().Meta.Interval = tick
	indexOf := map[string]int{}
	for i := range threads {
		indexOf[threads[i].TID] = i
		weighInMilliseconds(&threads[i], tick)
	}
	var rows importing.WaitRows
	lost := 0
	for _, switching := range r.switches.threads {
		waits := r.switches.waitsOf(switching)
		lost += waits.Lost
		if len(waits.Ended) == 0 {
			continue
		}
		index, hasSamples := indexOf[switching.tid]
		if !hasSamples {
			index = len(threads)
			threads = append(threads, switching.newThread())
			weighInMilliseconds(&threads[index], tick)
		}
		stacks := r.stacksOfWaits(waits.Ended)
		for i, wait := range waits.Ended {
			span := model.OffCPUSpan{Start: wait.Start, End: wait.End}
			rows.Add(r.builder.Builder, &threads[index], span, stacks[i], wait.Preempted)
		}
		err := r.builder.Charge(0)
		if err != nil {
			return nil, err
		}
	}
	rows.WarnOfMissingStacks(r.builder.Builder)
	if lost > 0 {
		r.builder.Warn(fmt.Sprintf("waits whose ends were not recorded (%d) are left out", lost))
	}
	return threads, nil
}

// weighInMilliseconds lets each sample that has no period last one tick.
func weighInMilliseconds(thread *model.Thread, tick float64) {
	samples := &thread.Samples
	if samples.Weight == nil {
		samples.Weight = slices.Repeat([]float64{tick}, len(samples.Stack))
	}
	samples.Unit = model.UnitMilliseconds
	thread.Sampling = model.Sampling{Tick: tick}
}

func (r *reader) stacksOfWaits(waits []importing.Wait[float64]) []model.StackID {
	stacks := make([]importing.PendingStack, len(waits))
	for i, wait := range waits {
		stacks[i] = importing.PendingStack(wait.Sample)
		if wait.Preempted {
			stacks[i] = r.withoutKernel(stacks[i])
		}
	}
	return r.resolve(stacks)
}

// withoutKernel takes the kernel's frames off a stack, unless it has no others.
func (r *reader) withoutKernel(whole importing.PendingStack) importing.PendingStack {
	for stack := whole; stack != model.None; {
		top, caller := r.stacks.Top(stack)
		if !r.frames[top].inKernel() {
			return stack
		}
		stack = caller
	}
	return whole
}
