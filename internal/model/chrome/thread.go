package chrome

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"tokay/internal/longslice"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// thread collects the events of one pid and tid.
type thread struct {
	model.Thread
	budget *unpack.Budget
	// names has an entry for each name of an event, as the file spells it.
	names      map[string]*eventName
	latestName *eventName // Events of one name tend to follow each other.
	profiles   []*cpuProfile
	// clock holds readings of the thread's CPU time. They tell work from waiting only if hasTasks is set,
	// because then all work begins and ends at a reading.
	clock     []clockReading
	hasTasks  bool
	longTasks []longTask
}

// eventName is what a thread knows of the events of one name.
type eventName struct {
	spelled  string // as JSON
	text     string
	index    int32 // into Markers.Strings
	category model.CategoryID
	isTask   bool
	// read takes from an event what it means beyond being a marker. It is nil for most names.
	read eventReader
}

// longTask is a task that may become a marker, once the thread is known to be a page's main thread.
type longTask struct {
	start, end float64
	cpuTime    float64 // in microseconds, or NaN
}

// The types of payloads. Every thread lists only those that it uses.
const (
	eventType      = "TraceEvent"
	asyncEventType = "AsyncTraceEvent"
	userTimingType = "UserTiming"
	networkType    = "Network"
	longTaskType   = "MainThreadLongTask"
)

// The schemas of events list no fields, so that a marker shows whatever arguments its event has.
var schemas = []model.MarkerSchema{
	{Name: eventType, Display: []string{"marker-chart", "marker-table", "timeline-overview"}, ChartLabel: "{marker.name}"},
	{Name: asyncEventType, Display: []string{"marker-chart", "marker-table"}, ChartLabel: "{marker.name}"},
	{
		Name: longTaskType, Display: []string{"marker-chart", "marker-table"}, ChartLabel: "{marker.name}",
		TableLabel: "{marker.data.cpuTimeUs ? 'CPU time' : ''} {marker.data.cpuTimeUs}",
		Fields:     []model.MarkerField{{Key: cpuTimeKey, Label: "CPU time", Format: "microseconds"}},
	},
}

// row is a marker without its payload.
type row struct {
	name        *eventName
	phase       model.Phase
	start, end  float64
	payloadType string
}

// addRow takes the place of a model.MarkerBuilder, which would look up each name a second time.
func (t *thread) addRow(r *row, payload []byte) {
	m := &t.Markers
	payloadType := slices.Index(m.Types, r.payloadType)
	if payloadType < 0 {
		payloadType = len(m.Types)
		m.Types = append(m.Types, r.payloadType)
	}
	if len(m.Name) == cap(m.Name) {
		t.growMarkers(t.budget.NextCapacity(len(m.Name)))
	}
	m.Name = append(m.Name, r.name.index)
	m.Start = append(m.Start, r.start)
	m.End = append(m.End, r.end)
	m.Phase = append(m.Phase, r.phase)
	m.Category = append(m.Category, r.name.category)
	m.Type = append(m.Type, int32(payloadType))
	m.Payloads.Append(payload)
}

func (t *thread) growMarkers(capacity int) {
	m := &t.Markers
	m.Name = longslice.WithCapacity(m.Name, capacity)
	m.Start = longslice.WithCapacity(m.Start, capacity)
	m.End = longslice.WithCapacity(m.End, capacity)
	m.Phase = longslice.WithCapacity(m.Phase, capacity)
	m.Category = longslice.WithCapacity(m.Category, capacity)
	m.Type = longslice.WithCapacity(m.Type, capacity)
}

// addString returns the index of a new entry in the markers' strings.
func (t *thread) addString(text string) int32 {
	t.Markers.Strings = append(t.Markers.Strings, text)
	return int32(len(t.Markers.Strings) - 1)
}

// derived is a marker that is worked out from events.
type derived struct {
	name        string
	category    model.CategoryID
	start, end  float64
	isInstant   bool
	payloadType string
	payload     map[string]any
}

func (t *thread) addDerived(d derived) {
	name := &eventName{index: t.addString(d.name), category: d.category}
	r := &row{name: name, phase: model.Interval, start: d.start, end: d.end, payloadType: d.payloadType}
	if d.isInstant {
		r.phase = model.Instant
		r.end = r.start
	}
	d.payload["type"] = d.payloadType
	payload, _ := json.Marshal(d.payload, lenient, json.Deterministic(true)) // Text and finite numbers always encode.
	t.addRow(r, payload)
}

// These are the names that Chrome gives to the main threads of its processes, with Firefox's types of process.
var processTypes = map[string]string{
	"CrBrowserMain":  "default",
	"CrRendererMain": pageProcess,
	"CrGpuMain":      "gpu",
	"CrUtilityMain":  "utility",
}

const pageProcess = "tab"

// taskNames are those of the events around each turn of a thread's event loop, in all versions of Chrome.
var taskNames = []string{
	"RunTask", "ThreadControllerImpl::RunTask", "MessageLoop::RunTask", "TaskQueueManager::ProcessTaskFromWorkQueue",
}

var categoriesByName = map[model.CategoryID][]string{
	model.CategoryLayout: {
		"Layout", "UpdateLayoutTree", "RecalculateStyles", "ScheduleStyleRecalculation", "InvalidateLayout",
		"ParseAuthorStyleSheet", "HitTest", "LayoutShift",
	},
	model.CategoryJavaScript: {
		"FunctionCall", "EvaluateScript", "RunMicrotasks", "TimerFire", "TimerInstall", "TimerRemove",
		"FireAnimationFrame", "RequestAnimationFrame", "FireIdleCallback",
	},
	model.CategoryGC: {"MinorGC", "MajorGC"},
	model.CategoryGraphics: {
		"PrePaint", "Paint", "PaintImage", "Layerize", "UpdateLayer", "UpdateLayerTree", "Commit", "CompositeLayers",
		"RasterTask", "GPUTask", "DrawFrame", "Decode Image",
	},
	model.CategoryDOM: {"ParseHTML", "EventDispatch", "EventTiming"},
}

// categoryOf returns the colour of an event, given its name and the list of its categories in the trace.
func categoryOf(name, traceCategories string) model.CategoryID {
	for category, names := range categoriesByName {
		if slices.Contains(names, name) {
			return category
		}
	}
	listed := strings.Split(strings.ReplaceAll(traceCategories, "disabled-by-default-", ""), ",")
	isListed := func(wanted ...string) bool {
		return slices.ContainsFunc(listed, func(category string) bool { return slices.Contains(wanted, category) })
	}
	switch {
	case strings.HasPrefix(name, "V8.GC") || isListed("v8.gc", "blink_gc", "cppgc"):
		return model.CategoryGC
	case strings.HasPrefix(name, "Resource") || isListed("net", "netlog", "loading"):
		return model.CategoryNetwork
	case isListed("v8", "v8.execute", "v8.compile"):
		return model.CategoryJavaScript
	case isListed("cc", "gpu", "viz", "skia"):
		return model.CategoryGraphics
	case isListed("blink", "blink.user_timing", "blink.console"):
		return model.CategoryDOM
	}
	return model.CategoryOther
}
