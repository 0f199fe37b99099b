package report

import (
	"path/filepath"
	"slices"
	"strings"

	"tokay/app"
	"tokay/model"
	"tokay/symbolicate"
)

// SymbolChange says what adding some paths to the search has done to a profile's names.
type SymbolChange struct {
	// Text is one or more sentences. It is never empty.
	Text string
	// Tone is that of the gravest sentence.
	Tone Tone
	// Named lists the libraries that took their names from the paths.
	Named []model.LibID
	// Refused lists the libraries for which the paths hold only another build.
	Refused []model.LibID
	// RefusedScripts lists the scripts for which they hold only the map of another build.
	RefusedScripts []app.ScriptID
}

// addedFiles is what the added paths hold for one library.
type addedFiles struct {
	recorded      *model.Lib
	before, after *app.Library
	candidates    []symbolicate.Candidate
}

// fileEffect is one thing that added files can do for a library. In its sentence, LIBRARIES stands for their names.
type fileEffect struct {
	applies  func(addedFiles) bool
	tone     Tone
	sentence string
	// list, unless nil, returns the field of a SymbolChange that lists these libraries.
	list func(*SymbolChange) *[]model.LibID
}

// fileEffects is tried from the top for each library, and the first row that applies counts.
var fileEffects = []fileEffect{
	{
		applies: addedFiles.holdsRightBuildOfForced, tone: Doubtful,
		sentence: "It holds the right build of LIBRARIES, but the file that you forced stays in use until you switch.",
	},
	{
		applies: addedFiles.isForced, tone: Bad,
		sentence: "It does not fit LIBRARIES, so those names are forced and may be wrong.",
	},
	{
		applies: addedFiles.gaveNames, tone: Good,
		sentence: "It named LIBRARIES.",
		list:     func(change *SymbolChange) *[]model.LibID { return &change.Named },
	},
	{
		applies: hasVerdict(symbolicate.Used, symbolicate.Spare), tone: Neutral,
		sentence: "It fits LIBRARIES, but adds no names there.",
	},
	{
		applies: hasVerdict(symbolicate.Tied), tone: Doubtful,
		sentence: "Several files fit LIBRARIES equally, so choose one in the Libraries view.",
	},
	{
		applies: hasVerdict(symbolicate.OtherBuild, symbolicate.Contradicted), tone: Bad,
		sentence: "It holds another build of LIBRARIES than the one that ran, so that was not used.",
		list:     func(change *SymbolChange) *[]model.LibID { return &change.Refused },
	},
	{
		applies: hasVerdict(symbolicate.OtherArch), tone: Bad,
		sentence: "It holds LIBRARIES for another architecture, so that was not used.",
	},
	{
		applies: hasVerdict(symbolicate.Unreadable), tone: Bad,
		sentence: "What it holds for LIBRARIES cannot be read.",
	},
}

// SymbolChangeOf compares the snapshots from before some absolute paths were added or chosen, and from
// after the work that followed. Its sentences call the paths "it", so they follow DescribeDropped's.
func SymbolChangeOf(before, after *app.Snapshot, paths ...string) SymbolChange {
	affected := make([][]model.LibID, len(fileEffects))
	for id := range after.Libraries {
		files := addedFiles{
			recorded: &after.Profile.Libs[id],
			before:   &before.Libraries[id],
			after:    &after.Libraries[id],
		}
		for _, candidate := range files.after.Candidates {
			if liesUnder(candidate.Path, paths) {
				files.candidates = append(files.candidates, candidate)
			}
		}
		row := slices.IndexFunc(fileEffects, func(effect fileEffect) bool { return effect.applies(files) })
		if row >= 0 {
			affected[row] = append(affected[row], model.LibID(id))
		}
	}
	var change SymbolChange
	for row, effect := range fileEffects {
		if len(affected[row]) == 0 {
			continue
		}
		names := listLibraries(after.Profile, affected[row])
		change.Text = sentences(change.Text, strings.Replace(effect.sentence, "LIBRARIES", names, 1))
		change.Tone = max(change.Tone, effect.tone)
		if effect.list != nil {
			*effect.list(&change) = affected[row]
		}
	}
	change.addMapEffects(before, after, paths)
	switch {
	case slices.ContainsFunc(after.Libraries, func(lib app.Library) bool { return lib.State != app.Settled }),
		slices.ContainsFunc(after.ScriptStates, func(script app.Script) bool { return script.State != app.Settled }):
		change.Text = sentences(change.Text, "The search did not finish.")
	case change.Text == "" && slices.ContainsFunc(after.ScriptStates, lacksMap):
		change.Text = "Nothing in it fits a sampled library or script, so no name has changed."
		change.Tone = Doubtful
	case change.Text == "":
		change.Text = "Nothing in it fits a sampled library, so no name has changed."
		change.Tone = Doubtful
	}
	return change
}

// liesUnder reports whether a file is one of the paths, or lies in one that is a folder or an archive.
func liesUnder(file string, paths []string) bool {
	for _, path := range paths {
		rest, ok := strings.CutPrefix(file, strings.TrimSuffix(path, string(filepath.Separator)))
		if ok && (rest == "" || rest[0] == filepath.Separator || strings.HasPrefix(rest, "!/")) {
			return true
		}
	}
	return false
}

func hasVerdict(verdicts ...symbolicate.Verdict) func(addedFiles) bool {
	return func(f addedFiles) bool {
		return slices.ContainsFunc(f.candidates, func(c symbolicate.Candidate) bool {
			return slices.Contains(verdicts, c.Verdict)
		})
	}
}

func (f addedFiles) inUse() bool {
	return slices.ContainsFunc(f.candidates, symbolicate.Candidate.InUse)
}

func (f addedFiles) holdsRightBuildOfForced() bool {
	isRight := func(candidate symbolicate.Candidate) bool { return isRightBuild(f.recorded, candidate) }
	return f.after.Status == symbolicate.Forced && slices.ContainsFunc(f.candidates, isRight)
}

func (f addedFiles) isForced() bool {
	return f.after.Status == symbolicate.Forced && f.inUse()
}

// gaveNames can compare pointers, because a Document keeps the old names when the new ones are equal.
func (f addedFiles) gaveNames() bool {
	return f.inUse() && f.after.Named > 0 && f.after.Names != f.before.Names
}
