package cli

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

type libRow struct {
	Name           string             `json:"name"`
	Path           string             `json:"path"`
	ID             string             `json:"id"`
	Arch           string             `json:"arch"`
	Status         symbolicate.Status `json:"status"`
	StatusWord     string             `json:"statusWord"`
	FewNames       bool               `json:"fewNames"`
	NeedsAttention bool               `json:"needsAttention"`
	Explanation    string             `json:"explanation"`
	File           string             `json:"file"`
	Kind           string             `json:"kind"`
	Symbols        int                `json:"symbols"`
	Self           float64            `json:"self"`
	Total          float64            `json:"total"`
	durations
	Addresses     int            `json:"addresses"`
	Named         int            `json:"named"`
	SuggestedBias string         `json:"suggestedBias,omitempty"`
	Problems      []string       `json:"problems"`
	Candidates    []candidateRow `json:"candidates"`
	// A script's Addresses and Named count its functions.
	Script   bool   `json:"script,omitzero"`
	Minified bool   `json:"minified,omitzero"`
	MapHost  string `json:"mapHost,omitempty"`

	weights analysis.Weights
}

type candidateRow struct {
	Path            string              `json:"path"`
	ID              string              `json:"id"`
	Arch            string              `json:"arch"`
	Kind            string              `json:"kind"`
	Verdict         symbolicate.Verdict `json:"verdict"`
	Reason          string              `json:"reason"`
	ReturnAddresses int                 `json:"returnAddresses"`
	AfterCall       int                 `json:"afterCall"`
	// These are set for a source map.
	FoundBy          string `json:"foundBy,omitempty"`
	FunctionsChecked int    `json:"functionsChecked,omitzero"`
	FunctionsFitting int    `json:"functionsFitting,omitzero"`
}

func newLibsCommand() *cobra.Command {
	var flags profileFlags
	var style styleFlags
	var all, withScripts bool
	cmd := &cobra.Command{
		Use:   "libs PROFILE",
		Short: "Show each library's time and status, and the files that were tried",
		Example: `  tokay libs profile.json.gz --symbols obj/dist/bin
  tokay libs profile.json.gz --lib libxul.so=old/libxul.so --bias libxul.so=-0x1000
  tokay libs profile.json.gz --strict --json`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args[0], func(o *opened) error {
				view, err := o.view(cmd)
				if err != nil {
					return err
				}
				libraries, err := report.Libraries(cmd.Context(), o.Snapshot, view)
				if err != nil {
					return err
				}
				rows := libRows(libraries, view)
				if len(rows) == 0 && !withScripts && len(o.ScriptStates) > 0 {
					warnf(cmd, "the profile has no native libraries; --scripts lists its scripts")
				}
				if withScripts {
					scripts, err := report.Scripts(cmd.Context(), o.Snapshot, view)
					if err != nil {
						return err
					}
					rows = append(rows, scriptRows(scripts, view)...)
				}
				return style.print(cmd, o.withTimeNotes(libsResults(rows, view, all), view))
			})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false,
		"also list unused libraries, and the places where nothing was found (JSON always does)")
	cmd.Flags().BoolVar(&withScripts, "scripts", false, "list the scripts and their source maps after the libraries")
	style.register(cmd)
	flags.register(cmd)
	return cmd
}

func libRows(libraries []report.LibraryRow, view *analysis.View) []libRow {
	rows := make([]libRow, len(libraries))
	for i, library := range libraries {
		rows[i] = newLibRow(library)
		rows[i].durations = durationsOf(view, library.Weights)
	}
	return rows
}

func newLibRow(library report.LibraryRow) libRow {
	result := library.Library.Result
	row := libRow{
		Name:           library.Recorded.Name,
		Path:           library.Recorded.Path,
		ID:             library.Recorded.ID,
		Arch:           library.Arch,
		Status:         result.Status,
		StatusWord:     library.Status.Word,
		FewNames:       library.Status.FewNames,
		NeedsAttention: library.Status.NeedsAttention,
		Explanation:    library.Status.Notice,
		File:           result.File,
		Kind:           result.Kind,
		Symbols:        result.Symbols,
		Self:           library.Self,
		Total:          library.Total,
		Addresses:      result.Addresses,
		Named:          result.Named,
		Problems:       result.Problems,
		weights:        library.Weights,
	}
	if result.SuggestedBias != 0 {
		row.SuggestedBias = fmt.Sprintf("%#x", result.SuggestedBias)
	}
	for _, c := range result.Candidates {
		row.Candidates = append(row.Candidates, candidateRow{
			Path: c.Path, ID: c.ID, Arch: c.Arch, Kind: c.Kind, Verdict: c.Verdict, Reason: c.Reason,
			ReturnAddresses: c.Evidence.Returns, AfterCall: c.Evidence.AfterCall,
		})
	}
	return row
}

func libsResults(rows []libRow, view *analysis.View, all bool) results {
	shown := rows
	if !all {
		isUnused := func(row libRow) bool { return row.Status == symbolicate.Unused }
		shown = slices.DeleteFunc(slices.Clone(rows), isUnused)
	}
	header := []string{
		">Self %", ">Self", ">" + selfMsTitle, ">Total", ">" + totalMsTitle,
		"Library", "Status", "Arch", ">Named", ">Addresses", ">Symbols", "File",
	}
	list := tableOf(shown, header, func(row libRow) []string {
		return []string{
			shareCell(view, row.Self, row.weights.SelfMs),
			report.Number(row.Self), msCell(view, row.weights.SelfMs),
			report.Number(row.Total), msCell(view, row.weights.TotalMs),
			row.Name, string(row.Status), row.Arch,
			strconv.Itoa(row.Named), strconv.Itoa(row.Addresses), strconv.Itoa(row.Symbols), row.File,
		}
	})
	list.onlyInCSV = repeatedTitles(view)
	list.lastInCSV = []string{selfMsTitle, totalMsTitle}
	return results{rows, list, func(w *bufio.Writer) {
		explained := map[string]string{}
		list.writeNoted(w, func(row int) []string { return shown[row].notes(all, explained) })
	}}
}

// notes tell the story of a library, unless it is only that the one file found was right.
// An explanation is printed once, and explained keeps the library that it was printed for.
func (row *libRow) notes(all bool, explained map[string]string) (notes []string) {
	if row.Status == symbolicate.Unused {
		return nil
	}
	if row.Script {
		return row.scriptNotes()
	}
	if row.FewNames {
		notes = append(notes, "Few names: under half of its sampled addresses have one.")
	}
	settled := row.Status == symbolicate.Matched && !all
	if !settled || row.Named < row.Addresses {
		first, repeated := explained[row.Explanation]
		if repeated {
			notes = append(notes, "As for "+first+".")
		} else {
			notes = append(notes, row.Explanation)
			explained[row.Explanation] = row.Name
		}
	}
	if !settled && !strings.Contains(row.Explanation, row.ID) {
		notes = append(notes, "The profile records the ID "+row.ID+".")
	}
	notes = append(notes, row.Problems...)
	if row.SuggestedBias != "" {
		notes = append(notes, fmt.Sprintf("Try --bias %s=%s", row.Name, row.SuggestedBias))
	}
	for _, c := range row.Candidates {
		if !settled || (c.Verdict != symbolicate.Absent && c.Path != row.File) {
			notes = append(notes, c.describe())
		}
	}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

func (c *candidateRow) describe() string {
	facts := slices.DeleteFunc([]string{c.Arch, c.ID, c.Kind}, func(fact string) bool { return fact == "" })
	if c.ReturnAddresses > 0 && !strings.Contains(c.Reason, "return address") {
		facts = append(facts, fmt.Sprintf("%d of %d return addresses follow a call", c.AfterCall, c.ReturnAddresses))
	}
	if c.FoundBy != "" {
		facts = append(facts, "found by "+c.FoundBy)
	}
	text := fmt.Sprintf("- %s: %s", c.Verdict, c.Path)
	if len(facts) > 0 {
		text += " (" + strings.Join(facts, ", ") + ")"
	}
	if c.Reason != "" {
		text += ": " + c.Reason
	}
	return text
}
