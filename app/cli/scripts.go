package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/symbolicate/scripts"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// scriptRows gives scripts the shape of libraries, for 'libs --scripts'.
func scriptRows(list []report.ScriptRow, view *analysis.View) []libRow {
	rows := make([]libRow, len(list))
	for i, item := range list {
		script := item.Script
		row := libRow{
			Name:           item.Name,
			Path:           item.URL,
			ID:             script.DebugID,
			Status:         script.Status,
			StatusWord:     item.Status.Word,
			NeedsAttention: item.Status.NeedsAttention,
			Explanation:    item.Status.Notice,
			File:           script.File,
			Self:           item.Self,
			Total:          item.Total,
			durations:      durationsOf(view, item.Weights),
			Addresses:      script.Functions,
			Named:          script.Named,
			Problems:       script.Problems,
			Script:         true,
			Minified:       script.Minified,
			MapHost:        script.Recorded.MapHost(),
			weights:        item.Weights,
		}
		if script.Names != nil {
			row.Kind = scripts.Kind
		}
		for _, c := range script.Candidates {
			tally := c.Evidence.Telling()
			row.Candidates = append(row.Candidates, candidateRow{
				Path: c.Path, ID: c.DebugID, Kind: scripts.Kind, Verdict: c.Verdict, Reason: c.Reason,
				FoundBy: c.FoundBy, FunctionsChecked: tally.Checked, FunctionsFitting: tally.Passed,
			})
		}
		rows[i] = row
	}
	return rows
}

// scriptNotes tell the story of a script.
func (row *libRow) scriptNotes() []string {
	if !row.NeedsAttention && len(row.Candidates)+len(row.Problems) == 0 {
		return []string{row.Path}
	}
	notes := append([]string{row.Path, row.Explanation}, row.Problems...)
	for _, c := range row.Candidates {
		notes = append(notes, c.describe())
	}
	if row.Status.NeedsAttention() && row.MapHost != "" {
		notes = append(notes, "Try --map-host "+row.MapHost)
	}
	if row.Status == symbolicate.Mismatch || row.Status == symbolicate.Ambiguous {
		notes = append(notes, "--map "+row.Name+"=FILE uses a map whatever the evidence.")
	}
	return notes
}

// warnOfScripts says on standard error which maps were forced, refused or unreadable.
func warnOfScripts(cmd *cobra.Command, snapshot *app.Snapshot) {
	listsScripts, _ := cmd.Flags().GetBool("scripts") // Only libs has the flag, and its results hold the warnings.
	if listsScripts {
		return
	}
	for _, warning := range app.ScriptWarnings(snapshot.ScriptStates) {
		warnf(cmd, "%s", warning)
	}
}

// offerDownloads tells a user who allows downloads which hosts have maps. The profile names those hosts,
// so --download alone does not allow them.
func (f *symbolFlags) offerDownloads(cmd *cobra.Command, snapshot *app.Snapshot) {
	if !f.options.Symbols.Download || f.options.NoSymbols {
		return
	}
	var hosts []string
	for _, id := range report.LackingMaps(snapshot) {
		host := snapshot.ScriptStates[id].Recorded.MapHost()
		if !slices.Contains(hosts, host) && !slices.Contains(f.options.MapHosts, host) {
			hosts = append(hosts, host)
		}
	}
	if len(hosts) > 0 {
		warnf(cmd, "scripts name source maps on %s; --map-host HOST allows fetching them", report.SomeOf(hosts))
	}
}
