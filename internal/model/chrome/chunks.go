package chrome

import (
	"cmp"
	"slices"
)

// chunkedProfile is a CPU profile that V8 writes into a trace piece by piece. A "Profile" event on the sampled thread
// starts it, and "ProfileChunk" events of the same process and ID come from any thread.
type chunkedProfile struct {
	thread *thread // nil until the start has been read
	start  *profileEvent
	chunks []*profileEvent
}

// profileEvent holds the arguments of the events that carry a profile or a part of one.
type profileEvent struct {
	time       float64
	StartTime  *float64   `json:"StartTime"`
	CPUProfile cpuProfile `json:"cpuProfile"`
	TimeDeltas numbers    `json:"timeDeltas"`
	Lines      numbers    `json:"lines"`
	Columns    numbers    `json:"columns"`
}

// decodeProfileEvent returns an event that is filled in once t.decoding has ended.
func (t *trace) decodeProfileEvent(e *event, time float64) (*profileEvent, error) {
	const eventMemory = 500
	decoded := &profileEvent{time: time}
	err := t.budget.Spend(eventMemory + profileMemory(e.args()))
	if err != nil {
		return decoded, err
	}
	t.decoding.add(undecoded{object: e.argsObject(), offset: e.offset, into: decoded})
	return decoded, nil
}

// addWholeProfile takes a "CpuProfile" event, in which old versions of DevTools saved all samples of a thread.
func (t *trace) addWholeProfile(e *event, on *thread, time float64) error {
	decoded, err := t.decodeProfileEvent(e, time)
	on.profiles = append(on.profiles, &decoded.CPUProfile)
	return err
}

// addProfilePart takes a "Profile" or a "ProfileChunk" event.
func (t *trace) addProfilePart(e *event, on *thread, time float64, isStart bool) error {
	decoded, err := t.decodeProfileEvent(e, time)
	key := string(appendKey(nil, []byte(on.PID), e.get(idField), e.get(id2Field)))
	profile := t.profileByKey[key]
	if profile == nil {
		profile = &chunkedProfile{}
		t.profileByKey[key] = profile
		t.profiles = append(t.profiles, profile)
	}
	profile.chunks = append(profile.chunks, decoded)
	if isStart && profile.thread == nil {
		profile.thread = on
		profile.start = decoded
	}
	return err
}

// joinChunks gives each thread its profiles.
func (t *trace) joinChunks() {
	for _, profile := range t.profiles {
		if profile.thread == nil {
			t.builder.Warn("some samples are left out, because the trace lacks the event that says whose they are")
			continue
		}
		slices.SortStableFunc(profile.chunks, func(a, b *profileEvent) int { return cmp.Compare(a.time, b.time) })
		whole := &cpuProfile{StartTime: profile.start.time * microsecondsPerMs}
		if profile.start.StartTime != nil {
			whole.StartTime = *profile.start.StartTime
		}
		total := 0
		for _, chunk := range profile.chunks {
			total += len(chunk.TimeDeltas)
		}
		for _, column := range []*numbers{&whole.Samples, &whole.TimeDeltas, &whole.lines, &whole.columns} {
			*column = make(numbers, 0, total)
		}
		for _, chunk := range profile.chunks {
			rows := len(whole.Samples)
			whole.Nodes = append(whole.Nodes, chunk.CPUProfile.Nodes...)
			whole.Samples = append(whole.Samples, chunk.CPUProfile.Samples...)
			whole.TimeDeltas = append(whole.TimeDeltas, chunk.TimeDeltas...)
			whole.lines = whole.lines.appendAt(rows, chunk.Lines)
			whole.columns = whole.columns.appendAt(rows, chunk.Columns)
		}
		profile.chunks = nil
		profile.thread.profiles = append(profile.thread.profiles, whole)
	}
}

// appendAt puts cells in a column from some row on. A chunk leaves out its lines if it knows none, so rows
// before that one may have to be filled with zeros.
func (n numbers) appendAt(row int, cells numbers) numbers {
	if len(cells) == 0 {
		return n
	}
	missing := max(0, row-len(n))
	n = append(n, make(numbers, missing)...)
	return append(n[:row], cells...)
}
