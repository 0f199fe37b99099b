// Package findings says what made a profile slow: for how long, which function to change, and where the evidence is.
//
// A false finding is worse than none, so each rule asks for evidence that rules out the harmless cases that look
// alike. Each rule is one file and one row of the table in rules.go; docs/findings.md describes them.
//
// The package reads a Snapshot and its markers. It does no I/O and knows nothing of the window.
package findings

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// Report is all that the rules have to say of a profile.
type Report struct {
	// Findings has the most costly first. Those about the recording come after all others.
	Findings []Finding
	// Summary is one sentence that counts the problems, or says that nothing stands out.
	Summary string
	// Threads are those that were examined.
	Threads []int
	// LacksSamples is set if those threads have no samples, so that at most their markers were checked.
	LacksSamples bool
	// Unchecked lists what the recording does not allow to be checked.
	Unchecked []Unchecked
}

// Finding is one cause of slowness.
type Finding struct {
	Rule string
	// Title is one sentence that holds the cost.
	Title string
	// Note adds what else the same cause did. It is often empty.
	Note   string
	Advice string
	// Ms is the cost, and Count says how many tasks, reflows, requests or the like it is made of.
	Ms    float64
	Count int
	// AboutRecording is set if the fault lies with the recording, and not with the program.
	AboutRecording bool
	// AlsoRules are the other rules that saw the same cause.
	AlsoRules []string

	// Thread is the one that lost most time. Threads starts with it, and adds those on which the same happened.
	Thread  int
	Threads []int
	// Spans are the times to mark on Thread's track, in order and apart. Range reaches from the first to the last.
	// Both are empty in a profile without times.
	Spans []analysis.Range
	Range analysis.Range

	// Function is the code to change, or nil if the profile does not show it.
	Function *analysis.Function
	// Place is the function's hot line or, if no line stands out, its start. A finding about a request has its URL.
	Place model.ScriptPlace
	// NamedFile is the bare name of a file that Title mentions, or "". Whoever removes paths must remove it too.
	NamedFile string

	// Show is what the window should look at to present the evidence.
	Show viewstate.State

	evidenceCommand command
	// titlePattern is Title with slots in place of the names.
	titlePattern string
	// variant follows the function's short name in the title.
	variant string
}

// Find runs the rules on some threads. Given none, it takes those of the web pages, or else all.
// It reads every sample and marker of these threads, so it belongs on a worker.
func Find(ctx context.Context, snapshot *app.Snapshot, markers *marker.Index, threads ...int) (*Report, error) {
	recording := newRecording(snapshot.Analyzer, markers)
	for _, index := range threads {
		if index < 0 || index >= len(recording.profile.Threads) {
			return nil, fmt.Errorf("there is no thread %d", index)
		}
	}
	recording.threadsChosen = len(threads) > 0
	examined := recording.threadsToExamine(threads)
	err := recording.pairMarkers(ctx, examined)
	if err != nil {
		return nil, err
	}
	causes, err := recording.findCauses(ctx, examined)
	if err != nil {
		return nil, err
	}

	causes = mergeThreads(causes)
	tellCulpritsApart(causes)
	result := &Report{Threads: examined, LacksSamples: recording.lacksSamples(examined)}
	for _, c := range causes {
		finding := c.finding()
		if recording.profile.Meta.NoTimes {
			finding.Spans = nil
			finding.Range = analysis.Range{}
		}
		result.Findings = append(result.Findings, finding)
	}
	slices.SortStableFunc(result.Findings, worstFirst)
	result.Unchecked = recording.unchecked(result)
	result.Summary = recording.summarize(result)
	return result, ctx.Err()
}

func worstFirst(a, b Finding) int {
	switch {
	case a.AboutRecording == b.AboutRecording:
		return cmp.Compare(b.Ms, a.Ms)
	case a.AboutRecording:
		return 1
	}
	return -1
}

// Problems returns the findings that are about the program. A healthy profile has none.
func (r *Report) Problems() []Finding {
	first := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.AboutRecording })
	if first < 0 {
		return r.Findings
	}
	return r.Findings[:first]
}

// Fired reports whether a rule saw anything, even if its finding was merged into another rule's.
func (r *Report) Fired(rule string) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool {
		return f.Rule == rule || slices.Contains(f.AlsoRules, rule)
	})
}

func (r *recording) summarize(result *Report) string {
	if len(result.Threads) == 0 {
		return whyNothingToCheck(r.profile)
	}
	where := describeThreads(r.profile, result.Threads)
	problems := len(result.Problems())
	switch {
	case problems > 0:
		return report.Counted(problems, "problem stands", "problems stand") + " out in " + where + "."
	case result.LacksSamples:
		return r.summarizeWithoutSamples(result.Threads, where)
	}
	return "Nothing stands out in " + where + "."
}

// describeThreads names one thread, or counts several and names their process if they share one.
func describeThreads(p *model.Profile, threads []int) string {
	where := report.ThreadsLabel(p, threads)
	process := report.ProcessName(&p.Threads[threads[0]])
	inOtherProcess := func(index int) bool { return report.ProcessName(&p.Threads[index]) != process }
	knowsProcess := p.Threads[threads[0]].PID != "" || !p.Meta.IsImported()
	if len(threads) > 1 && knowsProcess && !slices.ContainsFunc(threads, inOtherProcess) {
		where += " of " + process
	}
	return where
}

// ShortLocation is Location with only the last part of the file's name.
func (f *Finding) ShortLocation() string {
	short := Finding{Place: f.Place}
	short.Place.File = report.LastPart(f.Place.File)
	return short.Location()
}

// HasSource reports whether the finding blames a function whose file is known.
func (f *Finding) HasSource() bool { return f.Function != nil && f.Place.File != "" }
