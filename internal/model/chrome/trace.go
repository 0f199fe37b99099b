package chrome

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"tokay/internal/crash"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// maxThreads is far above any real trace, which has some hundreds.
const maxThreads = 100_000

// These estimate the memory that each thing takes, in bytes, beside its text.
const (
	threadMemory = 4000
	nameMemory   = 200
	markerMemory = 100
	recordMemory = 1000 // what an eventReader keeps of one event
)

// trace collects the events of a file, which come in any order.
type trace struct {
	builder *model.Builder
	budget  *unpack.Budget

	threads      []*thread
	threadByKey  map[string]*thread
	latest       *thread // events of one thread tend to follow each other
	processNames map[string]string
	// start and end are the span of the recording so far.
	start, end float64
	untimed    int // the number of events that have no time

	// These wait for the end of the file, where they are joined.
	tracks       tracks
	profiles     []*chunkedProfile
	profileByKey map[string]*chunkedProfile
	requestSteps []requestStep
	pageEvents   []pageEvent

	// decoding turns the events that hold samples into numbers, while the reading goes on.
	decoding *decoders
	scratch  []byte
}

// newTrace starts goroutines, which end when the caller waits for the decoding.
func newTrace(budget *unpack.Budget) *trace {
	return &trace{
		builder:      model.NewBuilder(),
		budget:       budget,
		threadByKey:  map[string]*thread{},
		processNames: map[string]string{},
		start:        math.Inf(1),
		end:          math.Inf(-1),
		tracks:       tracks{byKey: map[string]*track{}},
		profileByKey: map[string]*chunkedProfile{},
		decoding:     startDecoders(),
	}
}

// read takes in a whole file. After an error, the trace has the events that came before it.
func (t *trace) read(s *stream) error {
	first, err := s.peek()
	if err != nil {
		return err
	}
	if first == '[' {
		err = t.readEvents(s)
		// The format allows this, for programs that cannot finish their file.
		if errors.Is(err, unpack.ErrCutOff) && s.atEnd() {
			t.builder.Warn("the list of events has no closing bracket, so the recording may have been longer")
			return nil
		}
	} else {
		err = s.members(func(key string) error { return t.readMember(s, key) })
	}
	if err != nil {
		return err
	}
	return s.finish()
}

func (t *trace) readMember(s *stream, key string) error {
	if key == "traceEvents" {
		return t.readEvents(s)
	}
	value, err := s.value()
	switch {
	case err != nil:
		return err
	case key == "metadata":
		return t.readMetadata(value)
	case key == "stackFrames" && len(value) > len("{}"):
		t.builder.Warn("the stacks under \"stackFrames\" are left out, since only V8's samples are read")
	}
	return nil
}

func (t *trace) add(e *event) error {
	phase := byteAt(e.get(phaseField), 1) // after the quote
	time := milliseconds(e.get(timeField))
	if math.IsNaN(time) && phase != 'M' {
		t.untimed++
		return nil
	}
	on, err := t.threadOf(e)
	if err != nil {
		return err
	}
	switch phase {
	case 'M':
		t.addMetadataEvent(e, on)
		return nil
	case 's', 't', 'f', 'N', 'D', 'c', '=', '(', ')':
		return nil // These only link other events, or mark the life of an object.
	}
	name, err := t.nameOf(e, on)
	if err != nil {
		return err
	}
	if name.read != nil {
		isUsedUp, err := name.read(t, e, on, time)
		if isUsedUp || err != nil {
			return err
		}
	}
	return t.addMarker(e, on, name, phase, time)
}

func (t *trace) threadOf(e *event) (*thread, error) {
	pid, tid := unquote(e.get(pidField)), unquote(e.get(tidField))
	if t.latest != nil && t.latest.TID == string(tid) && t.latest.PID == string(pid) {
		return t.latest, nil
	}
	t.scratch = appendKey(t.scratch[:0], pid, tid)
	t.latest = t.threadByKey[string(t.scratch)]
	if t.latest != nil {
		return t.latest, nil
	}
	if len(t.threads) == maxThreads {
		return nil, unpack.OverLimit(maxThreads, "threads")
	}
	added := &thread{Thread: model.NewThread(""), budget: t.budget, names: map[string]*eventName{}}
	added.PID = string(pid)
	added.TID = string(tid)
	t.threads = append(t.threads, added)
	t.threadByKey[string(t.scratch)] = added
	t.latest = added
	return added, t.budget.Spend(threadMemory + 2*len(t.scratch))
}

// appendKey joins some texts into a key for a map.
func appendKey(key []byte, parts ...[]byte) []byte {
	for _, part := range parts {
		key = append(key, part...)
		key = append(key, 0)
	}
	return key
}

func (t *trace) nameOf(e *event, on *thread) (*eventName, error) {
	spelled := e.get(nameField)
	if on.latestName != nil && on.latestName.spelled == string(spelled) {
		return on.latestName, nil
	}
	name := on.names[string(spelled)]
	on.latestName = name
	if name != nil {
		return name, nil
	}
	text := string(unquote(spelled))
	name = &eventName{
		spelled:  string(spelled),
		text:     text,
		index:    on.addString(text),
		category: categoryOf(text, string(unquote(e.get(categoryField)))),
		isTask:   slices.Contains(taskNames, text),
		read:     readerOf(text),
	}
	on.names[name.spelled] = name
	return name, t.budget.Spend(nameMemory + 2*len(text))
}

func (t *trace) addMetadataEvent(e *event, on *thread) {
	var args struct {
		Name string `json:"name"`
	}
	_ = e.decodeArgs(&args) // A name that is no text leaves the thread unnamed.
	switch string(unquote(e.get(nameField))) {
	case "thread_name":
		on.Name = args.Name
	case "process_name":
		t.processNames[on.PID] = args.Name
	}
}

// include widens the span of the recording.
func (t *trace) include(start, end float64) {
	if start < t.start {
		t.start = start
	}
	if end > t.end {
		t.end = end
	}
}

// build joins what was read, and gives the builder the threads that have any samples or markers.
func (t *trace) build() error {
	t.pairEvents()
	pages := t.addPages()
	t.describeThreads(pages)
	if t.untimed > 0 {
		t.builder.Warn(fmt.Sprintf("events without a time (%d) are left out", t.untimed))
	}
	// Requests change only the threads' markers, so they can be added beside the samples.
	var requests crash.Group
	requests.Go(func() { t.addRequests(pages) })
	err := t.addAllSamples()
	requests.Wait()
	if err != nil {
		return err
	}

	profile := t.builder.Profile()
	for _, thread := range t.threads {
		thread.addLongTasks()
		if thread.Markers.Len() > 0 || len(thread.Samples.Time) > 0 {
			t.builder.AddThread(thread.Thread)
		}
	}
	profile.Schemas = slices.Clone(schemas)
	profile.Meta.Format = TraceFormat
	if t.start < t.end {
		profile.Meta.Start = t.start
		profile.Meta.End = t.end
	}
	if profile.Meta.StartTime != 0 {
		profile.Meta.StartTime -= profile.Meta.Start
	}
	return nil
}

func (t *trace) addAllSamples() error {
	t.joinChunks()
	for _, thread := range t.threads {
		err := t.addSamples(thread)
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *trace) addSamples(on *thread) error {
	err := addSamples(t.builder, &on.Thread, on.profiles)
	on.profiles = nil
	times := on.Samples.Time
	if err != nil || len(times) == 0 {
		on.Sampling = model.Sampling{}
		return err
	}
	t.include(times[0], times[len(times)-1]+on.Sampling.Tick)
	meta := &t.builder.Profile().Meta
	meta.Interval = max(meta.Interval, on.Sampling.Tick)
	if on.hasTasks && len(on.clock) > 0 {
		on.Samples.CPU = cpuUse(times, on.clock)
		on.Sampling.HasCPU = true
		meta.CPUUnit = "µs"
	}
	return nil
}

// describeThreads names the threads and their processes, and puts each process's threads behind its main one.
func (t *trace) describeThreads(pages *pages) {
	typeOfProcess := map[string]string{}
	orderOfProcess := map[string]int{}
	for _, thread := range t.threads {
		processType, isChromesMain := processTypes[thread.Name]
		if isChromesMain {
			typeOfProcess[thread.PID] = processType
			t.builder.Profile().Meta.Product = "Chrome"
		}
		thread.IsMain = isChromesMain || thread.Name == "JavaScriptMainThread" || thread.TID == thread.PID
		if orderOfProcess[thread.PID] == 0 {
			orderOfProcess[thread.PID] = len(orderOfProcess) + 1
		}
	}
	for _, thread := range t.threads {
		if thread.Name == "" {
			thread.Name = "Thread " + thread.TID
		}
		thread.ProcessName = t.processNames[thread.PID]
		thread.Site = pages.siteOfProcess[thread.PID]
		if typeOfProcess[thread.PID] != "" {
			thread.ProcessType = typeOfProcess[thread.PID]
		} else if thread.ProcessName == "" {
			thread.ProcessName = "Process " + thread.PID
		}
	}
	rank := func(of *thread) int {
		if of.IsMain {
			return 2 * orderOfProcess[of.PID]
		}
		return 2*orderOfProcess[of.PID] + 1
	}
	slices.SortStableFunc(t.threads, func(a, b *thread) int { return rank(a) - rank(b) })
}
