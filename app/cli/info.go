package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
)

type profileInfo struct {
	Format     string       `json:"format"`
	Version    int          `json:"version"`
	Product    string       `json:"product"`
	BuildID    string       `json:"buildID"`
	Platform   string       `json:"platform"`
	StartTime  float64      `json:"startTime"`
	Duration   float64      `json:"duration"`
	Interval   float64      `json:"interval"`
	Size       float64      `json:"size,omitempty"`
	Features   []string     `json:"features"`
	Extensions []string     `json:"extensions"`
	Threads    []threadInfo `json:"threads"`
	Tabs       []tabInfo    `json:"tabs,omitempty"`
	// These are set only for another profiler's file.
	Event   string      `json:"event,omitempty"`
	Events  []eventInfo `json:"events,omitempty"`
	NoTimes bool        `json:"noTimes,omitzero"`

	Overhead []report.Overhead `json:"overhead,omitempty"`

	facts                   report.Info
	shownEvent, otherEvents string
	// isUntimed is set if every thread weighs bytes or a count.
	isUntimed bool
	// evidence has what tells running from waiting, for each listed thread that has samples.
	evidence []model.CPUEvidence
}

type eventInfo struct {
	Name string `json:"name"`
	Unit string `json:"unit"`
}

type tabInfo struct {
	ID  uint64 `json:"id"`
	URL string `json:"url"`
}

type threadInfo struct {
	Index       int     `json:"index"`
	Name        string  `json:"name"`
	ProcessName string  `json:"processName"`
	ProcessType string  `json:"processType"`
	Site        string  `json:"site,omitempty"`
	PID         string  `json:"pid"`
	TID         string  `json:"tid"`
	Samples     int     `json:"samples"`
	Weight      float64 `json:"weight"`
	Ms          float64 `json:"ms"`
	RunningMs   float64 `json:"runningMs"`
	WaitingMs   float64 `json:"waitingMs"`
	// IdleMs is the part of WaitingMs in an idle category.
	IdleMs      float64 `json:"idleMs"`
	CPUEvidence string  `json:"cpuEvidence"`
	Markers     int     `json:"markers"`
	Allocations int     `json:"allocations"`
}

func newInfoCommand() *cobra.Command {
	var flags profileFlags
	var style styleFlags
	cmd := &cobra.Command{
		Use:   "info PROFILE",
		Short: "Show a profile's format, product, duration and threads",
		Example: `  tokay info profile.json.gz
  tokay info profile.json.gz --no-idle    # count only the samples in which each thread worked`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !flags.reshapes() {
				flags.skipNames()
			}
			return flags.run(cmd, args[0], func(o *opened) error {
				info := describeProfile(o.Profile)
				for _, index := range report.ThreadsOf(o.Profile, o.query) {
					thread, err := describeThread(cmd.Context(), o, index, flags.narrows())
					if err != nil {
						return err
					}
					info.Threads = append(info.Threads, thread)
					if thread.Ms != 0 {
						info.evidence = append(info.evidence, o.Analyzer.CPUEvidence(index))
					}
				}
				return style.print(cmd, info.results())
			})
		},
	}
	style.register(cmd)
	flags.register(cmd)
	return cmd
}

func describeProfile(p *model.Profile) *profileInfo {
	meta := &p.Meta
	facts := report.InfoOf(p)
	info := &profileInfo{
		Overhead:    report.Overheads(p),
		Format:      meta.Format,
		Version:     meta.Version,
		Product:     meta.Product,
		BuildID:     meta.BuildID,
		Platform:    facts.Platform,
		StartTime:   facts.StartTime,
		Duration:    facts.Duration,
		Size:        facts.Size,
		Interval:    meta.Interval,
		Features:    meta.Features,
		Event:       meta.Event,
		NoTimes:     meta.NoTimes,
		facts:       facts,
		shownEvent:  report.ShownEvent(p),
		otherEvents: report.OtherEvents(p),
	}
	isTimed := func(thread model.Thread) bool { return thread.Samples.Unit.IsTime() }
	info.isUntimed = !slices.ContainsFunc(p.Threads, isTimed)
	if meta.NoTimes {
		info.Interval = 0
	}
	for _, event := range meta.Events {
		info.Events = append(info.Events, eventInfo{event.Name, report.UnitName(event.Unit)})
	}
	for _, extension := range meta.Extensions {
		info.Extensions = append(info.Extensions, extension.Name)
	}
	for _, tab := range analysis.Tabs(p) {
		info.Tabs = append(info.Tabs, tabInfo{tab.ID, tab.URL})
	}
	return info
}

func describeThread(ctx context.Context, o *opened, index int, filtered bool) (threadInfo, error) {
	thread := &o.Profile.Threads[index]
	info := threadInfo{
		Index: index, Name: thread.Name, ProcessName: thread.ProcessName, ProcessType: thread.ProcessType,
		Site: thread.Site, PID: thread.PID, TID: thread.TID, Markers: thread.Markers.Len(),
		Allocations: len(thread.JSAllocations.Stack) + len(thread.NativeAllocations.Stack),
	}
	info.CPUEvidence = report.CPUEvidenceWord(o.Analyzer.CPUEvidence(index))
	if !filtered {
		summary := o.Analyzer.Threads()[index]
		info.Samples = summary.Samples
		info.Weight = summary.Weight
		info.Ms = summary.Ms
		info.setSplit(summary.CPU)
		return info, nil
	}
	query := o.query
	query.Threads = []int{index}
	view, err := o.Analyzer.View(ctx, query)
	if err == nil {
		info.Samples = view.Samples()
		info.Weight = view.Total()
		info.Ms = view.TotalMs()
		info.setSplit(view.CPUSplit())
	}
	return info, err
}

func (info *threadInfo) setSplit(split analysis.CPUSplit) {
	info.RunningMs = split.RunningMs
	info.WaitingMs = split.WaitingMs()
	info.IdleMs = split.IdleMs
}

func (info *profileInfo) results() results {
	header := []string{
		">Index", ">Samples", ">Weight", ">" + msTitle, ">" + runningMsTitle, ">" + waitingMsTitle,
		">Markers", ">PID", ">TID", "Process", "Thread",
	}
	threads := tableOf(info.Threads, header, func(t threadInfo) []string {
		process := strings.TrimSpace(cmp.Or(t.ProcessName, t.ProcessType) + " " + t.Site)
		return []string{
			strconv.Itoa(t.Index), strconv.Itoa(t.Samples), report.Number(t.Weight), milliseconds(t.Ms),
			milliseconds(t.RunningMs), milliseconds(t.WaitingMs),
			strconv.Itoa(t.Markers), t.PID, t.TID, process, t.Name,
		}
	})
	threads.lastInCSV = []string{msTitle, runningMsTitle, waitingMsTitle}
	if info.isUntimed {
		threads.onlyInCSV = threads.lastInCSV
	}
	return results{info, threads, func(w *bufio.Writer) {
		field := func(label, value string) {
			if value != "" {
				writeLine(w, fmt.Sprintf("%-11s %s", label, value))
			}
		}
		field("Format", info.facts.Format)
		field("Product", info.Product)
		field("Build", info.BuildID)
		field("Platform", info.Platform)
		if !info.facts.Started.IsZero() {
			field("Recorded", info.facts.Started.UTC().Format(time.DateTime+" MST"))
		}
		switch {
		case info.Size > 0:
			field("Size", report.Number(info.Size)+" bytes")
		case info.NoTimes:
			field("Duration", "unknown, because "+report.NoTimes)
		case info.facts.Interval == 0:
			field("Duration", report.Number(info.Duration)+" ms")
		default:
			field("Duration", report.Number(info.Duration)+" ms, sampled every "+report.Number(info.Interval)+" ms")
		}
		field("Event", info.shownEvent)
		field("Also has", info.otherEvents)
		field("Features", strings.Join(info.Features, ", "))
		field("Extensions", strings.Join(info.Extensions, ", "))
		for _, tab := range info.Tabs {
			field("Tab "+strconv.FormatUint(tab.ID, 10), tab.URL)
		}
		for _, overhead := range info.Overhead {
			field("Overhead", overhead.Process+": "+overhead.Summary())
		}
		writeLine(w, "")
		threads.writeText(w)
		slices.Sort(info.evidence)
		writeFootnotes(w, report.DescribeCPUEvidence(slices.Compact(info.evidence)))
	}}
}
