package view

import "tokay/internal/app/findings"

// Findings is what the rules have said of a profile so far.
type Findings struct {
	// Report is nil until the rules have run once.
	Report *findings.Report
	// Current is the index of the finding that the headline shows and the timeline tints. It is the worst
	// problem until the user turns to another finding, and NoFinding while there is none.
	Current int
	// Chosen holds the threads that the user has asked to have checked. Without any, the rules choose.
	Chosen []int
}

// NoFinding is the index of no finding.
const NoFinding = -1

// CurrentFinding returns the finding at Current, or nil.
func (f Findings) CurrentFinding() *findings.Finding {
	if f.Report == nil || f.Current == NoFinding {
		return nil
	}
	return &f.Report.Findings[f.Current]
}

// Diagnosis is the part of a Host that says what was slow.
type Diagnosis interface {
	Findings() Findings
	// ShowFinding goes to a finding's evidence, as a step that Back undoes.
	ShowFinding(index int)
	// ShowFindingSource opens the source of the function that a finding blames, under the call tree.
	ShowFindingSource(index int)
	// CheckThreads runs the rules on some threads from now on. Given none, the rules choose.
	CheckThreads(threads []int)
}
