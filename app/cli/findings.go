package cli

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tokay/app"
	"tokay/internal/app/findings"
	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
)

// findingRow is a finding in JSON. Its times count from the profile's start.
type findingRow struct {
	Rule      string   `json:"rule"`
	Title     string   `json:"title"`
	Ms        float64  `json:"ms"`
	Thread    int      `json:"thread"`
	Start     float64  `json:"start"`
	End       float64  `json:"end"`
	Count     int      `json:"count"`
	Function  string   `json:"function"`
	File      string   `json:"file"`
	Line      int32    `json:"line"`
	Column    int32    `json:"column,omitzero"`
	Advice    string   `json:"advice"`
	Command   string   `json:"command"`
	Note      string   `json:"note,omitempty"`
	AlsoRules []string `json:"alsoRules,omitempty"`
	Threads   []int    `json:"threads"`
	Forced    bool     `json:"forced,omitzero"`
}

type findingsFlags struct {
	symbols symbolFlags
	scope   scopeFlags
	tab     string
	json    bool
	names   namesFlag
	limit   uint
	failOn  []string
	// repeated holds the flags that the commands for the evidence need too, as they were given.
	repeated []string
}

// anyRule is the value of --fail-on that stands for every problem.
const anyRule = "any"

func newFindingsCommand() *cobra.Command {
	var flags findingsFlags
	cmd := &cobra.Command{
		Use:   "findings PROFILE",
		Short: "Say what made it slow",
		Long: `Say what made it slow, worst first: what happened, for how long, which function to change,
and the command that prints the evidence.

If the profile holds web pages, only their threads are checked, unless --thread names others.

The rules are:
  ` + strings.Join(findings.RuleNames(), "\n  "),
		Example: `  tokay findings profile.json.gz --symbols dist
  tokay findings profile.json.gz --thread "Parent Process"
  tokay findings profile.json.gz --json --fail-on forced-reflow,slow-interaction`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	cmd.Flags().BoolVar(&flags.json, "json", false, "print JSON")
	flags.names.register(cmd)
	cmd.Flags().UintVar(&flags.limit, "limit", 0, "print only the first `N`")
	cmd.Flags().StringSliceVar(&flags.failOn, "fail-on", nil,
		"exit 4 if `RULE` fires, or with 'any' if there is any problem (repeatable)")
	cmd.Flags().StringArrayVar(&flags.scope.threads, "thread", nil,
		"check thread `T`: an index from 'tokay info', or a thread's, process's, site's or host's name (repeatable)")
	cmd.Flags().StringVar(&flags.tab, "tab", "",
		"check the threads of the browser's tab `T`: an ID from 'tokay info', or a page's host or a part of its URL")
	addSection(cmd, "Symbols", func(set *pflag.FlagSet) {
		flags.symbols.register(set)
		set.VisitAll(func(flag *pflag.Flag) {
			// --strict would make the evidence fail, and a server's URL may hold a password.
			if flag.Name != "strict" && flag.Name != "server" {
				repeatFlag(flag, &flags.repeated)
			}
		})
	})
	return cmd
}

// repeatedValue is a flag's value that notes each use of the flag.
type repeatedValue struct {
	pflag.Value
	name string
	uses *[]string
}

func repeatFlag(flag *pflag.Flag, uses *[]string) {
	flag.Value = repeatedValue{Value: flag.Value, name: "--" + flag.Name, uses: uses}
	flag.DefValue = "" // The help would otherwise take an empty list for a default worth printing.
}

func (v repeatedValue) Set(text string) error {
	switch {
	case v.Type() != "bool":
		*v.uses = append(*v.uses, v.name, text)
	case text == "true":
		*v.uses = append(*v.uses, v.name)
	default:
		*v.uses = append(*v.uses, v.name+"="+text)
	}
	return v.Value.Set(text)
}

func (f *findingsFlags) run(cmd *cobra.Command, argument string) error {
	for _, rule := range f.failOn {
		if rule != anyRule && !slices.Contains(findings.RuleNames(), rule) {
			return usageErrorf("there is no rule %q; the rules are %s", rule, strings.Join(findings.RuleNames(), ", "))
		}
	}
	if f.tab != "" && f.scope.given() {
		return usageErrorf("give either --tab or --thread")
	}
	document, err := f.symbols.open(cmd, app.ParseInput(argument, cmd.InOrStdin()))
	if err != nil {
		return err
	}
	defer document.Close()
	err = f.symbols.checkNames(document.Profile)
	if err != nil {
		return err
	}
	query, err := f.chooseThreads(document)
	if err != nil {
		return err
	}
	snapshot, err := awaitNames(cmd, document)
	if err != nil {
		return err
	}
	warnOfScripts(cmd, snapshot)
	f.symbols.offerDownloads(cmd, snapshot)
	result, err := findings.Find(cmd.Context(), snapshot, document.Markers, query.Threads...)
	if err != nil {
		return err
	}

	var rows []findingRow
	for _, finding := range limited(result.Findings, f.limit) {
		rows = append(rows, f.rowOf(document.Profile, finding, finding.Command(argument, f.repeated...)))
	}
	err = printTo(cmd, func(w *bufio.Writer) error {
		if f.json {
			return writeJSON(w, rows)
		}
		writeFindings(w, document.Profile, result, rows)
		return nil
	})
	if err != nil {
		return err
	}
	if f.json && result.LacksSamples && len(rows) == 0 { // An empty list would pass for a healthy profile.
		warnf(cmd, "%s", result.Summary)
	}
	profile := opened{Snapshot: snapshot, document: document, query: query}
	err = f.symbols.judge(cmd, profile.outcomes())
	if err != nil {
		return err
	}
	err = f.judge(result)
	if err == nil && len(f.failOn) > 0 {
		f.warnOfGaps(cmd, result)
	}
	return err
}

// warnOfGaps is for a gate that has passed, perhaps only for want of evidence. JSON has no place for the gaps.
func (f *findingsFlags) warnOfGaps(cmd *cobra.Command, result *findings.Report) {
	switch {
	case len(result.Threads) == 0:
		warnf(cmd, "--fail-on passed, but no rule could be checked in this profile")
	case f.json:
		for _, gap := range result.Unchecked {
			warnf(cmd, "%s", gap.What)
		}
	}
}

// chooseThreads returns a query with the threads of --thread or --tab, and without any if neither is given.
func (f *findingsFlags) chooseThreads(document *app.Document) (analysis.Query, error) {
	if f.tab == "" {
		return f.scope.resolve(document.Profile)
	}
	tab, err := findTab(document.Profile, f.tab)
	if err != nil {
		return analysis.Query{}, err
	}
	threads := findings.PageThreads(document.Profile, document.Markers.TabThreads(tab))
	if len(threads) == 0 {
		return analysis.Query{}, usageErrorf("no recorded thread worked for the tab %q", f.tab)
	}
	return analysis.Query{Threads: threads}, nil
}

// judge applies --fail-on to all findings, whatever --limit has printed.
func (f *findingsFlags) judge(result *findings.Report) error {
	for _, rule := range f.failOn {
		switch {
		case rule == anyRule && len(result.Problems()) > 0:
			problems := counted(len(result.Problems()), "problem", "problems")
			return exitError{fmt.Errorf("found %s", problems), exitRegressed}
		case result.Fired(rule):
			return exitError{fmt.Errorf("the rule %s fired", rule), exitRegressed}
		}
	}
	return nil
}

func (f *findingsFlags) rowOf(p *model.Profile, finding findings.Finding, command string) findingRow {
	sinceStart := func(time float64) float64 { return math.Round((time-p.Meta.Start)*1000) / 1000 }
	row := findingRow{
		Rule:      finding.Rule,
		Title:     finding.Title,
		Ms:        finding.Ms,
		Thread:    finding.Thread,
		Start:     sinceStart(finding.Range.Start),
		End:       sinceStart(finding.Range.End),
		Count:     finding.Count,
		File:      finding.Place.File,
		Line:      finding.Place.Line,
		Column:    finding.Place.Column,
		Advice:    finding.Advice,
		Command:   command,
		Note:      finding.Note,
		AlsoRules: finding.AlsoRules,
		Threads:   finding.Threads,
	}
	if finding.Function != nil {
		row.Function = f.names.inData(finding.Function)
		row.Forced = finding.Function.Forced
	}
	if finding.Function != nil && f.names.is("full") {
		row.Title = finding.TitleInFull()
	}
	return row
}

// writeFindings prints the rows, which are the first of a report's findings.
func writeFindings(w *bufio.Writer, p *model.Profile, result *findings.Report, rows []findingRow) {
	const indent = "   "
	writeParagraph(w, "", result.Summary)
	for i, row := range rows {
		writeLine(w, "")
		writeWrapped(w, strconv.Itoa(i+1)+". ", indent, row.Title)
		place := result.Findings[i].Location()
		moment := report.At(p, result.Findings[i].Range.Start)
		writeLine(w, indent+report.Joined(row.Rule, place))
		writeLine(w, indent+report.Joined(report.ThreadsLabel(p, row.Threads), moment))
		if row.Note != "" {
			writeWrapped(w, indent, indent, row.Note)
		}
		writeWrapped(w, indent, indent, row.Advice)
		writeLine(w, indent+"$ "+row.Command)
	}
	hidden := len(result.Findings) - len(rows)
	if hidden > 0 {
		writeLine(w, "")
		writeLine(w, "--limit left out "+counted(hidden, "more finding", "more findings")+".")
	}
	if len(result.Unchecked) > 0 {
		writeLine(w, "")
	}
	for _, gap := range result.Unchecked {
		writeParagraph(w, "", gap.What+" "+gap.How)
	}
}
