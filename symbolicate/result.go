package symbolicate

import (
	"tokay/model"
	"tokay/symbolicate/internal/evidence"
	"tokay/symbolicate/internal/locate"
)

// Status says where a library's names come from, or why it has none.
type Status string

// The statuses, spelled as the commands print them.
const (
	Matched    Status = "matched"    // the file has the recorded ID
	Unverified Status = "unverified" // no ID was recorded, and the file does not contradict the stacks
	Forced     Status = "forced"     // the user chose a file that does not fit
	Mismatch   Status = "mismatch"   // files of that name were found, and none fits
	Ambiguous  Status = "ambiguous"  // several files or slices fit equally
	Missing    Status = "missing"    // no file was found
	Embedded   Status = "embedded"   // no file was found, and the profile carries names
	Unused     Status = "unused"     // no frame lies in the library
)

// NeedsAttention reports whether the library's frames go without a symbol file that
// the user could supply or choose.
func (s Status) NeedsAttention() bool { return s == Missing || s == Mismatch || s == Ambiguous }

// Result is the outcome of one Request. It never changes once delivered.
type Result struct {
	Status Status
	// Explanation gives the status in plain sentences, with the next step.
	Explanation string
	// Names is nil if the library stays as the profile saved it.
	Names *model.LibNames

	// File gave the names. It, Kind and Symbols are empty if no file did.
	File    string
	Kind    string // of symbols: "debug info", "symbol table", "exports only" or "no symbols"
	Symbols int    // how many the file holds
	Arch    string // of the file, else as recorded

	Addresses int // distinct sampled addresses
	Named     int // those of them that have a name

	// Candidates are the files and slices that were tried, in the order of the search.
	Candidates []Candidate
	// SuggestedBias, unless 0, is a value for Fix.Bias that would make the addresses fit.
	SuggestedBias int64
	// Problems are sentences on what cost names or detail.
	Problems []string
	// InternalError is a bug in Tokay that stopped the reading of one of the library's files, or nil.
	// The file is not at fault. The error holds the stack of the panic, for a bug report.
	InternalError error

	lib      *model.Lib
	resolved []resolvedAddress // of lib.Addresses; nil if no file is in use
	images   []source          // the files in use that know the binary's layout, the binary first
	files    []source          // the local files in use, the one that gave the names first
	where    locate.Places     // where those look for the files that they refer to
}

// Verdict is what became of a Candidate.
type Verdict string

// The verdicts, spelled for the user.
const (
	Used         Verdict = "used"
	Spare        Verdict = "not needed"  // it fits, but another file tells as much
	OtherBuild   Verdict = "other build" // its ID differs
	OtherArch    Verdict = "other architecture"
	Contradicted Verdict = "contradicted" // its code does not fit the stacks
	Tied         Verdict = "tied"         // it fits as well as another
	NotChosen    Verdict = "not chosen"   // the user chose another
	Unreadable   Verdict = "unreadable"
	Failed       Verdict = "failed" // a server gave no usable answer
	Absent       Verdict = "not found"
)

// Candidate is one file, slice or address on a server that was tried for a library.
type Candidate struct {
	Path   string
	Format string // "ELF", "Mach-O", "PE", "PDB", "Breakpad", "jitdump", "perf map" or "kallsyms"; empty if unread
	ID     string
	Arch   string
	Kind   string // as in Result
	// Container is the fat Mach-O or archive in which this is one architecture among
	// several. It is empty for any other file.
	Container string

	Verdict  Verdict
	Reason   string // for the verdict, as a phrase: "its ID is the one that the profile records"
	Evidence Evidence
}

// InUse reports whether the candidate supplies the library's names or its code.
func (c Candidate) InUse() bool { return c.Verdict == Used }

// Selectable reports whether Fix can select the candidate.
func (c Candidate) Selectable() bool {
	return c.Format != "" && c.Verdict != Unreadable && c.Verdict != Absent
}

// Fix returns the correction that selects the candidate. It has no Bias.
func (c Candidate) Fix() Fix {
	if c.Container == c.Path {
		return Fix{File: c.Path, Arch: c.Arch}
	}
	return Fix{File: c.Path}
}

// Evidence counts the distinct sampled return addresses that follow a call instruction in
// a file's code. Both are 0 if the file has no code or the library no return address.
type Evidence struct{ AfterCall, Returns int }

// Contradicts reports whether too few do for the file to be the one that ran.
func (e Evidence) Contradicts() bool { return e.Returns-e.AfterCall > evidence.Tolerated(e.Returns) }
