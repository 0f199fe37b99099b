package page

import (
	"cmp"
	"context"
	"slices"

	"tokay/internal/app/findings"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/command"
	"tokay/ui/internal/view"
)

// Findings implements view.Host.
func (p *Page) Findings() view.Findings { return p.findings }

// Headline returns what the strip at the top says.
func (p *Page) Headline() string { return p.headline.Text() }

// CheckThreads implements view.Host.
func (p *Page) CheckThreads(threads []int) {
	p.diagnosing.Stop()
	p.setFindings(view.Findings{Current: view.NoFinding, Chosen: threads})
	p.diagnose()
}

// diagnose runs the rules with the newest names. It lets a run finish first, so that names which
// arrive in quick succession still put findings on screen.
func (p *Page) diagnose() {
	if p.doc.IsPartial() {
		return
	}
	if p.AwaitsUnwinding() { // The rules would blame whatever the stacks end in.
		return
	}
	snapshot := p.snapshot
	markers := p.doc.Markers
	threads := p.findings.Chosen
	p.diagnosing.StartWhenFree(func(ctx context.Context) (func(), error) {
		found, err := findings.Find(ctx, snapshot, markers, threads...)
		return func() { p.showReport(found) }, err
	})
}

// showReport stays with the finding that the user has turned to, if the new report has it too.
func (p *Page) showReport(found *findings.Report) {
	next := view.Findings{Report: found, Current: view.NoFinding, Chosen: p.findings.Chosen}
	before := p.findings.CurrentFinding()
	if before != nil && p.turnedToFinding {
		next.Current = slices.IndexFunc(found.Findings, func(each findings.Finding) bool {
			return each.Rule == before.Rule && each.Thread == before.Thread && each.Range == before.Range
		})
	}
	if next.Current == view.NoFinding && len(found.Problems()) > 0 {
		next.Current = 0
	}
	p.setFindings(next)
}

func (p *Page) setFindings(next view.Findings) {
	p.findings = next
	p.headline.Update()
	p.timeline.Update()
	p.views.documentChanged()
	p.UpdateWindow()
}

// turnTo makes a finding the current one, and returns it.
func (p *Page) turnTo(index int) *findings.Finding {
	next := p.findings
	next.Current = index
	p.turnedToFinding = true
	p.setFindings(next)
	return next.CurrentFinding()
}

// ShowFinding implements view.Host.
func (p *Page) ShowFinding(index int) {
	finding := p.turnTo(index)
	evidence := finding.Show
	jump := func() { p.jumpToEvidence(evidence, finding.Thread) }
	if evidence.View != viewstate.CallTree || finding.Function == nil {
		jump()
		return
	}
	// The rules build no tree, so the call that they select need not be the function's heaviest.
	p.findNode(evidence, heaviestCallOf(finding.Function), func(heaviest viewstate.Selection) {
		evidence.Selection = cmp.Or(heaviest, evidence.Selection)
		jump()
	})
}

// jumpToEvidence also shows the thread's track, which the new state may hide although the thread stays selected.
func (p *Page) jumpToEvidence(evidence viewstate.State, thread int) {
	p.Jump(func(state *viewstate.State) { *state = evidence })
	p.timeline.Reveal(thread)
}

// ShowFindingSource implements view.Host.
func (p *Page) ShowFindingSource(index int) {
	finding := p.turnTo(index)
	tree := finding.Show
	// A list of markers or requests has no source panel.
	if tree.View != viewstate.CallTree {
		tree = viewstate.New(finding.Thread)
		if finding.Function.Kind == model.Script {
			tree.Filters.Implementation = analysis.JSFrames
		}
	}
	p.findNode(tree, heaviestCallOf(finding.Function), func(heaviest viewstate.Selection) {
		if !heaviest.Picked {
			p.banners.answer.Show("No sample is in " + finding.Function.DisplayName() + ", so there is no source to show.")
			return
		}
		tree.Selection = heaviest
		p.jumpToEvidence(tree, finding.Thread)
		p.code.OpenAt(finding.Function, finding.Place)
	})
}

// FindingCommands step through the evidence of the findings.
func FindingCommands() []command.For[*Page] {
	hasFindings := func(p *Page) bool { return p.findings.Report != nil && len(p.findings.Report.Findings) > 0 }
	return []command.For[*Page]{
		{Label: "Next Finding", Letter: ']', When: hasFindings, Run: func(p *Page) { p.stepThroughFindings(1) }},
		{Label: "Previous Finding", Letter: '[', When: hasFindings, Run: func(p *Page) { p.stepThroughFindings(-1) }},
	}
}

// stepThroughFindings starts with the finding in the headline, whose evidence the user has not seen yet.
func (p *Page) stepThroughFindings(step int) {
	count := len(p.findings.Report.Findings)
	index := max(0, p.findings.Current)
	if p.turnedToFinding {
		index = (index + step + count) % count
	}
	p.ShowFinding(index)
}
