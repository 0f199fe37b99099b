package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tokay/app"
	"tokay/internal/symbolicate/scripts"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// minifiedShare is the share of a view that minified scripts must hold before the user is told. It is of
// total time, since a script spends most of its time in the browser's own code.
const minifiedShare = 0.05

// ScriptRow is one script's time in a view, with the state of its source map.
type ScriptRow struct {
	ID app.ScriptID
	// Name is the last part of the URL.
	Name, URL string
	analysis.Weights
	// SelfShare and TotalShare are parts of the view's time, or of its bytes, from 0 to 1.
	SelfShare, TotalShare float64
	Script                *app.Script
	Status                Status
}

// Sampled reports whether the script has any time in the view.
func (row *ScriptRow) Sampled() bool {
	return row.Total != 0 || row.TotalMs != 0
}

// Scripts lists every script but the browser's own, those with the most total time first.
// The view must come from the snapshot's Analyzer.
func Scripts(ctx context.Context, snapshot *app.Snapshot, view *analysis.View) ([]ScriptRow, error) {
	if len(snapshot.ScriptStates) == 0 {
		return nil, nil
	}
	scriptOf := scriptsByFunc(snapshot)
	weights, err := view.Scripts(ctx, func(fn model.FuncID) int { return scriptOf[fn] })
	if err != nil {
		return nil, err
	}
	rows := make([]ScriptRow, len(snapshot.ScriptStates))
	for id := range rows {
		script := &snapshot.ScriptStates[id]
		own := weights[id]
		rows[id] = ScriptRow{
			ID:         app.ScriptID(id),
			Name:       script.Recorded.Name(),
			URL:        script.Recorded.File,
			Weights:    own,
			SelfShare:  view.Share(own.Self, own.SelfMs),
			TotalShare: view.Share(own.Total, own.TotalMs),
			Script:     script,
			Status:     ScriptStatusOf(script),
		}
	}
	slices.SortStableFunc(rows, func(a, b ScriptRow) int { return analysis.ByTotal(a.Weights, b.Weights) })
	return rows, nil
}

// scriptsByFunc returns the ScriptID of each recorded function, or model.None.
func scriptsByFunc(snapshot *app.Snapshot) []int {
	scriptOf := slices.Repeat([]int{model.None}, len(snapshot.Profile.Funcs))
	for id, script := range snapshot.ScriptStates {
		for _, fn := range script.Recorded.Funcs {
			scriptOf[fn] = id
		}
	}
	return scriptOf
}

// ScriptStatusOf judges one script, in the words that StatusOf has for a library.
func ScriptStatusOf(script *app.Script) Status {
	status := StatusOf(&app.Library{
		Result:  &symbolicate.Result{Status: script.Status, Explanation: script.Explanation},
		State:   script.State,
		Failure: script.Failure,
	})
	needsNoMap := script.Status == symbolicate.Missing && !script.Minified && len(script.Candidates) == 0
	if needsNoMap {
		status.NeedsAttention = false
	}
	switch {
	case script.State == app.Pending:
		status.Notice = "Its source map is being looked for."
	case script.State == app.Settled && needsNoMap:
		status.Word = "No map"
		status.Tone = Neutral
		status.Mark = Ring
	}
	return status
}

// LackingMaps lists the scripts that have no map and name one on a server, so that a download may help.
func LackingMaps(snapshot *app.Snapshot) []app.ScriptID {
	var lacking []app.ScriptID
	for id, script := range snapshot.ScriptStates {
		if script.Names == nil && script.Recorded.MapHost() != "" {
			lacking = append(lacking, app.ScriptID(id))
		}
	}
	return lacking
}

// MapChoiceOf judges one of the maps that were tried for a script. Document.UseMap takes the choice.
func MapChoiceOf(candidate scripts.Candidate) Choice {
	rule := verdictRules[candidate.Verdict]
	choice := Choice{Label: "Use This Map", Tone: rule.tone}
	choice.EvidenceAgainst = rule.against || candidate.Evidence.Contradicts()
	if choice.EvidenceAgainst {
		choice.Label = "Use Anyway"
	}
	return choice
}

// MapEvidence spells how many sampled functions a map fits, as in "14 of 15", and judges that.
// The text is empty if none could be checked.
func MapEvidence(evidence scripts.Evidence) (string, Tone) {
	tally := evidence.Telling()
	return judgedTally(tally.Passed, tally.Checked, evidence.Contradicts())
}

// ScriptBanner tells the user that hot scripts look minified. The zero Text means that all is well.
type ScriptBanner struct {
	Text string
	// Share is the part of the view's time in which one of those scripts was on the stack, from 0 to 1.
	Share float64
	// Scripts hold that time. The first holds the most, and is the one to mend first.
	Scripts []app.ScriptID
	// CanDownload is set if one of them names a map on a server.
	CanDownload bool
}

// MinifiedBanner judges a view, which the snapshot's Analyzer made from the query. The hottest scripts need
// a smaller share than the others, so that a page that is mostly idle still gets the advice.
func MinifiedBanner(
	ctx context.Context, snapshot *app.Snapshot, view *analysis.View, query analysis.Query,
) (ScriptBanner, error) {
	if !slices.ContainsFunc(snapshot.ScriptStates, lacksMap) {
		return ScriptBanner{}, nil
	}
	rows, err := Scripts(ctx, snapshot, view)
	if err != nil {
		return ScriptBanner{}, err
	}
	var banner ScriptBanner
	var names []string
	otherBuild := ""
	for _, row := range rows {
		isAmongHottest := row.TotalShare >= bannerShare && row.TotalShare*2 >= rows[0].TotalShare
		isHot := isAmongHottest || row.TotalShare >= minifiedShare
		if !isHot || !lacksMap(*row.Script) {
			continue
		}
		banner.Scripts = append(banner.Scripts, row.ID)
		banner.CanDownload = banner.CanDownload || row.Script.Recorded.MapHost() != ""
		names = append(names, row.Name)
		if row.Script.Status == symbolicate.Mismatch {
			otherBuild = cmp.Or(otherBuild, "The map found for "+row.Name+" is of another build.")
		}
	}
	if len(names) == 0 {
		return banner, nil
	}
	banner.Share, err = shareOfScripts(ctx, snapshot, view, banner.Scripts)
	looks := "looks"
	if len(names) > 1 {
		looks = "look"
	}
	finding := fmt.Sprintf("%s of %s is in or under %s, which %s minified.",
		RoughPercent(banner.Share), describeWhole(snapshot.Profile, query), listNames(names), looks)
	advice := "Drop the build's dist folder or its source maps here to see your own functions."
	banner.Text = sentences(sentences(finding, otherBuild), advice)
	return banner, err
}

func lacksMap(script app.Script) bool {
	return script.Minified && script.Names == nil && script.State != app.Pending
}

// shareOfScripts counts a sample once, however many of the scripts it holds.
func shareOfScripts(
	ctx context.Context, snapshot *app.Snapshot, view *analysis.View, ids []app.ScriptID,
) (float64, error) {
	scriptOf := scriptsByFunc(snapshot)
	weights, err := view.Scripts(ctx, func(fn model.FuncID) int {
		if slices.Contains(ids, app.ScriptID(scriptOf[fn])) {
			return 0
		}
		return model.None
	})
	return view.Share(weights[0].Total, weights[0].TotalMs), err
}

// listNames names the first few of a list.
func listNames(names []string) string {
	const listed = 3
	list := strings.Join(names[:min(len(names), listed)], ", ")
	if len(names) > listed {
		list += " and others"
	}
	return list
}
