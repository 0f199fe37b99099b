package report

import (
	"regexp"

	"tokay/app"
	"tokay/model"
	"tokay/symbolicate"
)

// Mark is a shape that goes with a status, so that colour is never the only sign.
type Mark uint8

// The marks.
const (
	Ring Mark = iota
	Dot
	Diamond
	Warning
	Cross
)

// Status says where one library's names stand.
type Status struct {
	// Word is the status in a word or two, such as "Other build".
	Word string
	Tone Tone
	Mark Mark
	// Notice gives the status in full sentences, with the next step.
	Notice string
	// FewNames is true of a stripped library, whose file fits but names under half of its sampled addresses.
	FewNames bool
	// NeedsAttention is true if the library's names are absent, few or doubtful, and no work on it is under way.
	NeedsAttention bool
}

// statusRules is tried from the top, and the first row that applies gives the status.
var statusRules = []struct {
	applies func(*app.Library) bool
	word    string
	tone    Tone
	mark    Mark
	notice  func(*app.Library) string
}{
	{isDownloading, "Downloading", Busy, Ring, describeDownload},
	{inState(app.Pending), "Working…", Neutral, Ring, saying("Its symbols are being looked for.")},
	{hasFailed, "Internal error", Bad, Warning, saying(failedNotice)},
	{inState(app.Cancelled), "Cancelled", Doubtful, Ring, saying(cancelledNotice)},
	{isMatchedWithFewNames, "Few names", Doubtful, Warning, explanation},
	{hasStatus(symbolicate.Matched), "Matched", Good, Dot, explanation},
	{hasStatus(symbolicate.Unverified), "Unverified", Good, Ring, explanation},
	{hasStatus(symbolicate.Forced), "Forced", Doubtful, Diamond, explanation},
	{hasStatus(symbolicate.Mismatch), "Other build", Bad, Cross, explanationWithoutIDs},
	{hasStatus(symbolicate.Ambiguous), "Choose one", Doubtful, Warning, explanation},
	{hasStatus(symbolicate.Missing), "Missing", Bad, Cross, explanation},
	{hasStatus(symbolicate.Embedded), "In profile", Neutral, Ring, explanation},
	{hasStatus(symbolicate.Unused), "Not sampled", Neutral, Ring, explanation},
}

const (
	cancelledNotice = "The search for its symbols was cancelled. Symbols › Rescan takes it up again."
	failedNotice    = "A bug in Tokay stopped the search for its symbols. Your files are not at fault. " +
		"Symbols › Rescan tries again."
)

// StatusOf judges one library.
func StatusOf(lib *app.Library) Status {
	status := Status{
		Word:           string(lib.Status),
		Notice:         lib.Explanation,
		FewNames:       hasFewNames(lib),
		NeedsAttention: needsAttention(lib),
	}
	for _, rule := range statusRules {
		if rule.applies(lib) {
			status.Word = rule.word
			status.Tone = rule.tone
			status.Mark = rule.mark
			status.Notice = rule.notice(lib)
			break
		}
	}
	return status
}

// NeedingAttention lists the libraries whose Status needs attention.
func NeedingAttention(snapshot *app.Snapshot) []model.LibID {
	return librariesWhere(snapshot, needsAttention)
}

// LackingNames lists the libraries in which some sampled address has no name, so that a download may help.
func LackingNames(snapshot *app.Snapshot) []model.LibID {
	return librariesWhere(snapshot, func(lib *app.Library) bool { return lib.Named < lib.Addresses })
}

func librariesWhere(snapshot *app.Snapshot, wanted func(*app.Library) bool) []model.LibID {
	var found []model.LibID
	for id := range snapshot.Libraries {
		if wanted(&snapshot.Libraries[id]) {
			found = append(found, model.LibID(id))
		}
	}
	return found
}

func hasFewNames(lib *app.Library) bool {
	return lib.File != "" && lib.Named*2 < lib.Addresses
}

func needsAttention(lib *app.Library) bool {
	if lib.State == app.Pending {
		return false
	}
	return lib.Status.NeedsAttention() || lib.Status == symbolicate.Forced || hasFewNames(lib)
}

func isDownloading(lib *app.Library) bool {
	return lib.State == app.Pending && lib.Progress.Stage == symbolicate.Downloading
}

func hasFailed(lib *app.Library) bool {
	return lib.Failure != nil
}

func isMatchedWithFewNames(lib *app.Library) bool {
	return lib.Status == symbolicate.Matched && hasFewNames(lib)
}

func inState(state app.State) func(*app.Library) bool {
	return func(lib *app.Library) bool { return lib.State == state }
}

func hasStatus(status symbolicate.Status) func(*app.Library) bool {
	return func(lib *app.Library) bool { return lib.Status == status }
}

func explanation(lib *app.Library) string {
	return lib.Explanation
}

// bothIDs is the part of a mismatch's explanation that spells the ID that was found and the recorded one.
var bothIDs = regexp.MustCompile(`its ID is [[:xdigit:]]+, and the profile records [[:xdigit:]]+\.`)

// explanationWithoutIDs leaves the IDs to the details under the notice, since nobody can compare them in a sentence.
func explanationWithoutIDs(lib *app.Library) string {
	return bothIDs.ReplaceAllString(lib.Explanation, "its ID differs from the recorded one.")
}

func saying(notice string) func(*app.Library) string {
	return func(*app.Library) string { return notice }
}

func describeDownload(lib *app.Library) string {
	size := ByteSize(float64(lib.Progress.Done))
	if lib.Progress.Total > 0 {
		size += " of " + ByteSize(float64(lib.Progress.Total))
	}
	return "Downloading from " + lib.Progress.Host + ": " + size + "."
}
