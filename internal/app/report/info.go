package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tokay/model"
	"tokay/model/analysis"
)

// Info holds the facts of a recording that must be worked out from its model.Meta.
type Info struct {
	// StartTime is when the recording began, in milliseconds since 1970. It is 0 if the profile has no date.
	StartTime float64
	// Started is the same moment. It is the zero time if the profile's clock is no calendar's.
	Started time.Time
	// Duration is in milliseconds. It is 0 if the profile has no times.
	Duration float64
	// Interval is that between samples, in milliseconds. It is 0 if there are none, or if they have no times.
	Interval float64
	// Size takes the place of Duration in a profile whose axis counts bytes.
	Size float64
	// Format is the file's format with its version.
	Format string
	// Platform is the operating system with the ABI.
	Platform string
}

// InfoOf describes a recording.
func InfoOf(p *model.Profile) Info {
	meta := &p.Meta
	info := Info{
		Format:   fmt.Sprintf("%s, version %d", meta.Format, meta.Version),
		Platform: strings.TrimSpace(cmp.Or(meta.OSCPU, meta.Platform) + " " + meta.ABI),
	}
	if meta.IsImported() && meta.Version == 0 {
		info.Format = meta.Format
	}
	if meta.AxisInBytes {
		info.Size = meta.End - meta.Start
	} else if !meta.NoTimes {
		info.Duration = meta.End - meta.Start
	}
	isSampled := func(thread model.Thread) bool { return len(thread.Samples.Stack) > 0 }
	if !meta.AxisInBytes && !meta.NoTimes && slices.ContainsFunc(p.Threads, isSampled) {
		info.Interval = meta.Interval
	}
	date, known := p.Date()
	if known {
		info.StartTime = date
		info.Started = time.UnixMilli(int64(date))
	}
	return info
}

// Fact is a label with its value.
type Fact struct{ Label, Value string }

// Section is a heading with its facts. It has none if the profile records none of them.
type Section struct {
	Heading string
	Facts   []Fact
}

// Sections lists all that a profile says of how it was recorded. The start is given in local time.
func Sections(p *model.Profile) []Section {
	meta := &p.Meta
	info := InfoOf(p)
	var started, duration, interval, size, cores string
	switch {
	case meta.AxisInBytes:
		size = ByteSize(info.Size)
	case meta.NoTimes:
		duration = "Unknown, because " + NoTimes
	default:
		duration = Duration(info.Duration)
	}
	if info.Interval > 0 {
		interval = Duration(info.Interval)
	}
	if !info.Started.IsZero() {
		started = info.Started.Format("2 January 2006, 15:04:05 MST")
	}
	if meta.LogicalCPUs > 0 {
		cores = fmt.Sprintf("%d logical", meta.LogicalCPUs)
	}
	if meta.LogicalCPUs > 0 && meta.PhysicalCPUs > 0 {
		cores = fmt.Sprintf("%d physical, %d logical", meta.PhysicalCPUs, meta.LogicalCPUs)
	}
	holds := Counted(len(p.Threads), "thread", "threads")
	if len(p.Libs) > 0 {
		holds = Joined(holds, Counted(len(p.Libs), "library", "libraries"))
	}
	if len(p.Counters) > 0 {
		holds = Joined(holds, Counted(len(p.Counters), "counter", "counters"))
	}
	var extensions []Fact
	for _, extension := range meta.Extensions {
		extensions = append(extensions, Fact{extension.Name, extension.ID})
	}
	return []Section{
		sectionOf("Recording", []Fact{
			{"Started", started},
			{"Size", size},
			{"Duration", duration},
			{"Interval", interval},
			{"Event", ShownEvent(p)},
			{"Other events", OtherEvents(p)},
			{"Holds", holds},
			{"Features", strings.Join(meta.Features, ", ")},
			{"Thread filters", strings.Join(meta.ThreadFilters, ", ")},
			{"Format", info.Format},
		}),
		sectionOf("Application", []Fact{{"Product", meta.Product}, {"Build", meta.BuildID}, {"Channel", meta.Channel}}),
		sectionOf("Platform", []Fact{
			{"System", Joined(meta.OSCPU, meta.Platform)},
			{"ABI", meta.ABI},
			{"Processor", meta.CPU},
			{"Cores", cores},
		}),
		sectionOf("Extensions", extensions),
	}
}

func sectionOf(heading string, facts []Fact) Section {
	recorded := slices.DeleteFunc(facts, func(fact Fact) bool { return fact.Value == "" })
	return Section{Heading: heading, Facts: recorded}
}

// Subtitle describes a recording in one line.
func Subtitle(p *model.Profile) string {
	if p.Meta.AxisInBytes {
		return Joined(p.Meta.Product, p.Meta.OSCPU, ByteSize(InfoOf(p).Size))
	}
	if p.Meta.NoTimes {
		return Joined(p.Meta.Product, p.Meta.OSCPU, p.Meta.Format, p.Meta.Event)
	}
	info := InfoOf(p)
	interval := ""
	if info.Interval > 0 {
		interval = fmt.Sprintf("%.3g ms interval", info.Interval)
	}
	return Joined(p.Meta.Product, p.Meta.OSCPU, p.Meta.Event, Duration(info.Duration), interval)
}

// Sources lists the kinds of sample that any thread has recorded. Timing is always among them.
func Sources(p *model.Profile) []analysis.Source {
	sources := []analysis.Source{analysis.Timing}
	for source := analysis.JSAllocations; source <= analysis.FreedAllocations; source++ {
		isRecorded := func(thread model.Thread) bool { return source.IsRecorded(&thread) }
		if slices.ContainsFunc(p.Threads, isRecorded) {
			sources = append(sources, source)
		}
	}
	return sources
}

// MeasuredSections lists what only some profiles measure, and leaves out the sections that would be empty.
// The counters are summed over a span, or over the whole recording for the zero span.
func MeasuredSections(p *model.Profile, span analysis.Range) []Section {
	sections := []Section{
		counterSection(p, span),
		{Heading: "Visual progress", Facts: VisualFacts(p)},
		overheadSection(p),
	}
	return slices.DeleteFunc(sections, func(section Section) bool { return len(section.Facts) == 0 })
}
