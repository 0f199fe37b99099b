package sidebar

import (
	"context"
	"slices"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// listedThreads is how many of the threads that ran during a wait are shown.
const listedThreads = 5

// waiting is what the sidebar says of the selected samples' running and waiting.
type waiting struct {
	split analysis.CPUSplit
	// evidence is empty if nothing tells the two apart.
	evidence string
	// meanwhile is worked out only for samples that mostly waited.
	meanwhile analysis.Meanwhile
}

func describeWaiting(ctx context.Context, view *analysis.View, samples *analysis.SampleSet) (waiting, error) {
	evidence := view.CPUEvidence()
	if slices.Equal(evidence, []model.CPUEvidence{model.NoCPUEvidence}) {
		return waiting{}, nil
	}
	found := waiting{split: samples.CPUSplit(), evidence: report.DescribeCPUEvidence(evidence)}
	if !found.split.MostlyWaiting() {
		return found, nil
	}
	var err error
	found.meanwhile, err = samples.Meanwhile(ctx)
	return found, err
}

func (s *Sidebar) composeWaiting(page *controls.Page) {
	found := &s.details.waiting
	wholeMs := s.details.samples.Duration()
	if wholeMs == 0 || found.evidence == "" {
		return
	}
	addTime := func(name string, ms float64) {
		if ms == 0 {
			return
		}
		page.Row(
			controls.Field{Spans: paint.Plain(name)},
			controls.Field{Spans: paint.Plain(report.Duration(ms)), Width: 84, Right: true},
			controls.Field{Spans: paint.Plain(report.Percent(ms / wholeMs)), Width: 60, Right: true, Bar: ms / wholeMs},
		)
	}
	page.Heading("Running and waiting")
	addTime(report.RunningName, found.split.RunningMs)
	addTime(report.BlockedName, found.split.BlockedMs)
	addTime(report.IdleName, found.split.IdleMs)
	page.Paragraph(found.evidence, paint.Small, page.Dim)
	if len(found.meanwhile.Waits) > 0 {
		s.composeMeanwhile(page, found.meanwhile)
	}
}

func (s *Sidebar) composeMeanwhile(page *controls.Page, meanwhile analysis.Meanwhile) {
	page.Heading("Meanwhile")
	page.Paragraph(report.DescribeMeanwhile(meanwhile), paint.Small, page.Dim)
	label := "While " + s.details.node.Function.DisplayName() + " waited"
	for _, run := range meanwhile.Threads[:min(listedThreads, len(meanwhile.Threads))] {
		name := report.ThreadsLabel(s.details.result.Profile(), []int{run.Thread})
		page.Line(controls.Line{
			Fields: []controls.Field{
				{Spans: paint.Inked(name, page.AccentText)},
				{Spans: paint.Plain(report.Duration(run.RunningMs)), Width: 84, Right: true},
			},
			Tip: "Show what " + name + " ran during the waits",
			OnTap: func() {
				s.host.Jump(func(state *viewstate.State) { state.ShowMeanwhile(label, run.Thread, meanwhile.Waits) })
			},
		})
		page.Detail(report.Duration(run.FunctionMs)+" in "+run.Function.DisplayName(), page.Dim)
	}
}
