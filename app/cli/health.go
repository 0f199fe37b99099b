package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/model"
)

// stackShares add up to 1, unless no sample has a native frame.
type stackShares struct {
	Complete float64 `json:"completeStacks"`
	Broken   float64 `json:"brokenStacks"`
	Unknown  float64 `json:"unknownStacks"`
}

type healthJSON struct {
	stackShares
	Summary   string         `json:"summary"`
	Advice    []string       `json:"advice"`
	Threads   []threadHealth `json:"threads"`
	Libraries []libHealth    `json:"libraries"`
	Lags      []lagJSON      `json:"lags"`
}

// lagJSON is a stretch in which the sampler fell behind. Its times count from the profile's start.
type lagJSON struct {
	Thread int     `json:"thread"`
	Start  float64 `json:"start"`
	End    float64 `json:"end"`
	Due    float64 `json:"due"`
	Taken  float64 `json:"taken"`

	threadName string
}

type threadHealth struct {
	Index       int    `json:"index"`
	Name        string `json:"name"`
	ProcessName string `json:"processName"`
	stackShares
}

type libHealth struct {
	Name             string   `json:"name"`
	TextBytes        uint64   `json:"textBytes"`
	Coverage         coverage `json:"unwindCoverage"`
	StacksEndingHere float64  `json:"stacksEndingHere"`
	ReturnAddresses  int      `json:"returnAddresses"`
	AfterCall        int      `json:"afterCall"`
	Advice           []string `json:"advice"`
	// Stops is left out unless Tokay unwound the stacks itself.
	Stops []stopJSON `json:"unwindStops,omitempty"`
}

// stopJSON counts the stacks whose unwinding stopped in one library for one reason.
type stopJSON struct {
	Reason string  `json:"reason"`
	Stacks float64 `json:"stacks"`
}

type coverage struct {
	EHFrame    uint64 `json:"eh_frame"`
	DebugFrame uint64 `json:"debug_frame"`
	ExIdx      uint64 `json:"exidx"`
	PData      uint64 `json:"pdata"`
	Compact    uint64 `json:"compact_unwind"`
}

func newHealthCommand() *cobra.Command {
	var flags profileFlags
	var style styleFlags
	cmd := &cobra.Command{
		Use:   "health PROFILE",
		Short: "Say whether the stacks can be trusted, and which library breaks them",
		Long: `Say whether the stacks can be trusted, and which library breaks them.

A stack is complete if its outermost frame in a library is a thread's entry point. Stacks
are judged as they were recorded, so of the filters only --thread, --range and --during count.
The command also says where the sampler fell behind.`,
		Example: `  tokay health profile.json.gz --symbols obj/dist/bin
  tokay health profile.json.gz --thread Renderer --json`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args[0], func(o *opened) error {
				o.warnOfOmittedThreads(cmd)
				health, err := o.document.Health(cmd.Context(), o.query)
				if err != nil {
					return err
				}
				return style.print(cmd, healthResults(o.Profile, health))
			})
		},
	}
	style.register(cmd)
	flags.register(cmd)
	return cmd
}

func healthResults(p *model.Profile, found *app.Health) results {
	health := report.HealthOf(found)
	out := &healthJSON{stackShares: stackShares(health.Shares), Summary: found.Summary, Advice: found.Advice}
	for _, judged := range health.Threads {
		thread := &p.Threads[judged.Index]
		process := cmp.Or(thread.ProcessName, thread.ProcessType)
		out.Threads = append(out.Threads, threadHealth{judged.Index, thread.Name, process, stackShares(judged.Shares)})
	}
	for _, lib := range health.Libraries {
		out.Libraries = append(out.Libraries, libHealth{
			Name:             lib.Name,
			TextBytes:        lib.TextBytes,
			Coverage:         coverage{lib.EHFrame, lib.DebugFrame, lib.ExIdx, lib.PData, lib.Compact},
			StacksEndingHere: lib.CutShort,
			ReturnAddresses:  lib.Evidence.Returns,
			AfterCall:        lib.Evidence.AfterCall,
			Advice:           lib.Advice,
			Stops:            stopsOf(lib),
		})
	}
	for _, lag := range found.Lags {
		out.Lags = append(out.Lags, lagJSON{
			Thread: lag.Thread,
			Start:  lag.Start - p.Meta.Start,
			End:    lag.End - p.Meta.Start,
			Due:    math.Round(lag.Due),
			Taken:  lag.Taken,

			threadName: p.Threads[lag.Thread].Name,
		})
	}
	libraries := tableOf(health.Libraries, libraryHealthHeader(), libraryHealthCells)
	return results{out, libraries, func(w *bufio.Writer) {
		out.writeText(w, libraries)
		writeStops(w, health.Ends)
	}}
}

func stopsOf(lib report.LibraryHealth) []stopJSON {
	var stops []stopJSON
	for _, stop := range lib.Stops {
		stops = append(stops, stopJSON{Reason: report.StopReasonOf(stop.Reason).Key, Stacks: stop.Weight})
	}
	return stops
}

// writeStops lists the reasons for which Tokay's own unwinding stopped, if there are any.
func writeStops(w *bufio.Writer, ends []report.StackEnd) {
	stops := slices.DeleteFunc(slices.Clone(ends), func(end report.StackEnd) bool { return end.Reason.Words == "" })
	if len(stops) == 0 {
		return
	}
	cells := func(end report.StackEnd) []string {
		return []string{report.Percent(end.Share), end.Library, end.Reason.Words}
	}
	writeLine(w, "")
	tableOf(stops, []string{">Stacks", "Stop in", "Why"}, cells).writeText(w)
}

// writeLags lists the worst stretches in which the sampler fell behind, if there are any.
func writeLags(w *bufio.Writer, lags []lagJSON) {
	if len(lags) == 0 {
		return
	}
	cells := func(lag lagJSON) []string {
		return []string{
			report.Milliseconds(lag.Start), report.Milliseconds(lag.End),
			report.Figure(lag.Due), report.Figure(math.Round(lag.Taken)),
			strconv.Itoa(lag.Thread), lag.threadName,
		}
	}
	listed, others := report.WorstLags(lags)
	writeLine(w, "")
	tableOf(listed, []string{">From ms", ">To ms", ">Samples due", ">Taken", ">Index", "Thread"}, cells).writeText(w)
	if others != "" {
		writeLine(w, others)
	}
}

func (h *healthJSON) writeText(w *bufio.Writer, libraries table) {
	writeParagraph(w, "", h.Summary)
	for _, advice := range h.Advice {
		writeParagraph(w, "", advice)
	}
	writeLags(w, h.Lags)
	if len(h.Threads) == 0 {
		return
	}
	header := []string{">Index", ">Complete", ">Broken", ">Unknown", "Process", "Thread"}
	writeLine(w, "")
	tableOf(h.Threads, header, threadHealth.cells).writeText(w)
	writeLine(w, "")
	libraries.writeNoted(w, func(row int) []string { return h.Libraries[row].Advice })
}

func (t threadHealth) cells() []string {
	return []string{
		strconv.Itoa(t.Index),
		report.Percent(t.Complete), report.Percent(t.Broken), report.Percent(t.Unknown),
		t.ProcessName, t.Name,
	}
}

func libraryHealthHeader() []string {
	header := []string{">Cut short", "Library", ">Code bytes"}
	for _, title := range report.UnwindTables() {
		header = append(header, ">"+title)
	}
	return append(header, ">Returns after a call")
}

func libraryHealthCells(lib report.LibraryHealth) []string {
	cells := []string{report.Number(lib.CutShort), lib.Name, strconv.FormatUint(lib.TextBytes, 10)}
	for _, covered := range lib.Coverage {
		share := ""
		if covered.Share > 0 {
			share = report.Percent(covered.Share)
		}
		cells = append(cells, share)
	}
	if lib.Evidence.Returns == 0 {
		return append(cells, "")
	}
	return append(cells, fmt.Sprintf("%d of %d", lib.Evidence.AfterCall, lib.Evidence.Returns))
}
