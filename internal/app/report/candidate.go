package report

import (
	"slices"
	"strings"

	"tokay/app"
	"tokay/model"
	"tokay/symbolicate"
)

// Choice describes what it would mean to take a library's names from one candidate file.
type Choice struct {
	// Label names the action, such as "Use Anyway".
	Label string
	// EvidenceAgainst is true if the file's ID, architecture or code speaks against it.
	// The action should then not be the highlighted one.
	EvidenceAgainst bool
	// Tone suits the candidate's Verdict.
	Tone Tone
}

// verdictRules holds what each verdict says of a file. Verdicts without a row say nothing for or against it.
var verdictRules = map[symbolicate.Verdict]struct {
	tone    Tone
	against bool
}{
	symbolicate.Used:         {Good, false},
	symbolicate.OtherBuild:   {Bad, true},
	symbolicate.Contradicted: {Bad, true},
	symbolicate.Unreadable:   {Bad, true},
	symbolicate.OtherArch:    {Neutral, true},
}

// ChoiceOf judges one of the files that were tried for a recorded library.
func ChoiceOf(recorded *model.Lib, candidate symbolicate.Candidate) Choice {
	rule := verdictRules[candidate.Verdict]
	choice := Choice{Label: "Use This File", Tone: rule.tone}
	choice.EvidenceAgainst = rule.against || candidate.Evidence.Contradicts() || isOtherSlice(recorded, candidate)
	switch {
	case candidate.Container != "":
		choice.Label = "Use This Slice"
	case choice.EvidenceAgainst:
		choice.Label = "Use Anyway"
	}
	return choice
}

// isOtherSlice looks at the ID itself, because once the user has chosen a slice the verdicts only tell of that choice.
func isOtherSlice(recorded *model.Lib, candidate symbolicate.Candidate) bool {
	return candidate.Container != "" && recorded.ID != "" && !strings.EqualFold(candidate.ID, recorded.ID)
}

func isOtherBuild(candidate symbolicate.Candidate) bool {
	return candidate.Verdict == symbolicate.OtherBuild || candidate.Verdict == symbolicate.Contradicted
}

// Likeliest returns the index of the candidate that gives the library its names, or else of the one
// whose code fits the stacks best. It returns model.None if no candidate can be chosen.
func Likeliest(lib *app.Library) int {
	best := model.None
	for i, candidate := range lib.Candidates {
		if candidate.InUse() && candidate.Path == lib.File {
			return i
		}
		if !candidate.Selectable() {
			continue
		}
		if best == model.None || candidate.Evidence.AfterCall > lib.Candidates[best].Evidence.AfterCall {
			best = i
		}
	}
	return best
}

// Evidence spells how many return addresses follow a call, as in "9 of 10", and judges that.
// The text is empty if there is no return address to check.
func Evidence(evidence symbolicate.Evidence) (string, Tone) {
	return judgedTally(evidence.AfterCall, evidence.Returns, evidence.Contradicts())
}

func judgedTally(passed, checked int, contradicts bool) (string, Tone) {
	if checked == 0 {
		return "", Neutral
	}
	text := Count(passed) + " of " + Count(checked)
	if contradicts {
		return text, Bad
	}
	return text, Good
}

// Offer proposes the right build for a library whose names are forced from a wrong one.
type Offer struct {
	Lib model.LibID
	// Candidate is the right build. Document.UseCandidate accepts the offer.
	Candidate symbolicate.Candidate
	Text      string
}

// RightBuilds returns an offer for each forced library whose right build has turned up.
func RightBuilds(snapshot *app.Snapshot) []Offer {
	var offers []Offer
	for id := range snapshot.Libraries {
		lib := &snapshot.Libraries[id]
		recorded := &snapshot.Profile.Libs[id]
		if lib.Status != symbolicate.Forced || lib.State != app.Settled {
			continue
		}
		at := slices.IndexFunc(lib.Candidates, func(c symbolicate.Candidate) bool { return isRightBuild(recorded, c) })
		if at < 0 {
			continue
		}
		candidate := lib.Candidates[at]
		text := "The names of " + recorded.Name + " are forced from another build, but the right one is at hand: " +
			candidate.Path + "."
		offers = append(offers, Offer{Lib: model.LibID(id), Candidate: candidate, Text: text})
	}
	return offers
}

// isRightBuild reports whether only the user's choice of another file keeps a candidate from being used.
func isRightBuild(recorded *model.Lib, candidate symbolicate.Candidate) bool {
	if candidate.Verdict != symbolicate.NotChosen || !candidate.Selectable() {
		return false
	}
	if recorded.ID != "" {
		return strings.EqualFold(candidate.ID, recorded.ID)
	}
	// Without an ID, only the file's code can speak for it.
	return candidate.Evidence.Returns > 0 && !candidate.Evidence.Contradicts()
}
