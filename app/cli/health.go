package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/model/analysis"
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
are judged as they were recorded, so of the filters only --thread, --range and --during count.`,
		Example: `  tokay health profile.json.gz --symbols obj/dist/bin
  tokay health profile.json.gz --thread Renderer --json`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args[0], func(o *opened) error {
				health, err := o.document.Health(cmd.Context(), o.query)
				if err != nil {
					return err
				}
				return style.print(cmd, describeHealth(o, health).results())
			})
		},
	}
	style.register(cmd)
	flags.register(cmd)
	return cmd
}

func describeHealth(o *opened, health *app.Health) *healthJSON {
	out := &healthJSON{stackShares: stackShares(app.Shares(health.StackCounts)), Summary: health.Summary, Advice: health.Advice}
	for index, counts := range health.Threads {
		if thread := &o.Profile.Threads[index]; counts != (analysis.StackCounts{}) {
			process := cmp.Or(thread.ProcessName, thread.ProcessType)
			out.Threads = append(out.Threads, threadHealth{index, thread.Name, process, stackShares(app.Shares(counts))})
		}
	}
	for _, lib := range health.Libraries {
		out.Libraries = append(out.Libraries, libHealth{
			lib.Name, lib.TextBytes, coverage{lib.EHFrame, lib.DebugFrame, lib.ExIdx, lib.PData, lib.Compact},
			lib.Broken + lib.Unknown, lib.Evidence.Returns, lib.Evidence.AfterCall, lib.Advice,
		})
	}
	return out
}

func (h *healthJSON) results() results {
	threads := tableOf(h.Threads, []string{">Index", ">Complete", ">Broken", ">Unknown", "Process", "Thread"}, func(t threadHealth) []string {
		return []string{strconv.Itoa(t.Index), percent(t.Complete, 1), percent(t.Broken, 1), percent(t.Unknown, 1), t.ProcessName, t.Name}
	})
	header := []string{">Cut short", "Library", ">Code bytes", ">.eh_frame", ">.debug_frame", ">.ARM.exidx", ">.pdata", ">Compact", ">Returns after a call"}
	libs := tableOf(h.Libraries, header, libHealth.cells)
	return results{h, libs, func(w *bufio.Writer) {
		writeParagraph(w, "", h.Summary)
		for _, advice := range h.Advice {
			writeParagraph(w, "", advice)
		}
		if len(h.Threads) > 0 {
			writeLine(w, "")
			threads.writeText(w)
			writeLine(w, "")
			libs.writeNoted(w, func(row int) []string { return h.Libraries[row].Advice })
		}
	}}
}

func (lib libHealth) cells() []string {
	cells := []string{number(lib.StacksEndingHere), lib.Name, strconv.FormatUint(lib.TextBytes, 10)}
	c := lib.Coverage
	for _, covered := range []uint64{c.EHFrame, c.DebugFrame, c.ExIdx, c.PData, c.Compact} {
		share := ""
		if covered > 0 {
			share = percent(float64(covered), float64(lib.TextBytes))
		}
		cells = append(cells, share)
	}
	if lib.ReturnAddresses == 0 {
		return append(cells, "")
	}
	return append(cells, fmt.Sprintf("%d of %d", lib.AfterCall, lib.ReturnAddresses))
}
