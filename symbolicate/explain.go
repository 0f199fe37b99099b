package symbolicate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/symbolicate/internal/kallsyms"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

func explainSaved(lib *model.Lib, status Status) string {
	switch status {
	case Forced:
		return fmt.Sprintf("The profile carries names from %s, which was chosen by hand against the evidence, "+
			"so they may be wrong. Add this build's own files to replace them.", locate.Base(lib.Saved.ForcedFile))
	case Embedded:
		if len(lib.Addresses) == 0 {
			return "The profile carries names for this library but no addresses, so no file can improve them."
		}
		if isJIT(lib) {
			return "The profile carries the names of this JIT code. " +
				"Its source lines and machine code are only in the jitdump file of the same run."
		}
		return "The profile carries names for this library, and no file was read for it. " +
			"Add its binary or symbol file to name it afresh."
	case Unused:
		return "No frame lies in this library, so nothing was looked up."
	}
	return "No file was read for this library. Add the folder that holds its binary or symbol file."
}

// explain gives the status in plain sentences, and then the next step.
func (s *search) explain(r *Result) string {
	switch {
	case len(s.files) > 0:
		return sentences(s.explainUse(r), s.explainDetail(r))
	case r.Status == Forced || r.Status == Embedded:
		return explainSaved(s.lib, r.Status)
	case r.Status == Missing:
		return s.explainMissing()
	}
	kept := ""
	if r.Named > 0 {
		kept = "The names that the profile carries are shown."
	}
	if r.Status == Ambiguous {
		return sentences(s.explainTie(), kept)
	}
	return sentences(s.explainMismatch(r), kept)
}

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func (s *search) explainUse(r *Result) string {
	file := s.files[0]
	name := locate.Base(file.Path)
	switch {
	case file.api != nil:
		return fmt.Sprintf("The server %s named this library by the ID that the profile records.", file.api.Host())
	case r.Status == Matched:
		return "The file in use belongs to the build that the profile records."
	case file.support != "":
		return fmt.Sprintf("No ID ties %s to this recording. It is used because %s.", name, file.support)
	case r.Status == Unverified:
		return fmt.Sprintf("The profile records no ID for this library. %s is used because %s.", name, file.Reason)
	case s.module.HasID():
		return name + " was chosen by hand although its ID is not the recorded one, so its names may be wrong. " +
			"Reset the library to undo that."
	}
	return name + " was chosen by hand although the stacks contradict it, so its names may be wrong. " +
		"Reset the library to undo that."
}

func (s *search) explainDetail(r *Result) string {
	detail := s.files[0].info.Detail
	switch {
	case s.keepsSavedNames():
		return "The profile's own names tell more than this file, so they are kept."
	case s.placesJITCode():
		return explainGaps(r)
	case slices.ContainsFunc(s.resolved, func(p resolvedAddress) bool { return !p.known }) && s.binary() == nil:
		return "The profile records positions in the binary, which a symbol file alone cannot turn into addresses. " +
			"Add the binary itself."
	case isJIT(s.lib) || s.files[0].info.Format == object.PerfMap:
		return explainGaps(r)
	case isSymbolList(s.files[0]) && s.module.IsKernel():
		return sentences(explainGaps(r), "For source lines and inlined calls, add this build's vmlinux.")
	case s.module.KernelModule() != "":
		return explainGaps(r)
	case detail < object.DebugInfo && detailOf(s.locations) == object.DebugInfo && !hasInlinedCalls(s.locations):
		return "It has source lines, but may lack inlined calls. " + s.debugAdvice()
	case detail == object.NoSymbols:
		return "It is stripped of all names. " + s.debugAdvice()
	case detail == object.Exports && r.Named < r.Addresses:
		return "It is stripped, so only its exported functions have names. " + s.debugAdvice()
	case detail < object.DebugInfo && !hasInlinedCalls(s.locations):
		return "It has no source lines or inlined calls. " + s.debugAdvice()
	}
	return explainGaps(r)
}

func explainGaps(r *Result) string {
	if r.Named == r.Addresses {
		return ""
	}
	return fmt.Sprintf("It has no symbol at %d of the %d sampled addresses.", r.Addresses-r.Named, r.Addresses)
}

func (s *search) debugAdvice() string {
	file := "debug file, install its debug package"
	switch s.files[0].info.Format {
	case object.PE, object.PDB:
		file = "full PDB"
	case object.MachO:
		file = ".dSYM bundle"
	}
	if len(s.job.servers) > 0 {
		return "Add this build's " + file + ", or try another server."
	}
	return "Add this build's " + file + ", or download its symbols."
}

func (s *search) explainMissing() string {
	name := s.lib.Name
	downloadFailure := s.job.explainDownloadFailure()
	switch {
	case downloadFailure != "":
		return downloadFailure
	case s.module.IsAppleSystemLibrary() && s.module.HasID():
		return "This system library lies inside the dyld shared cache, and no cache with it was found. " +
			"Add the folder that holds the recording machine's dyld_shared_cache files, or download its symbols."
	case s.adviceOnKernel() != "":
		return "No symbols were found that are known to be this kernel's. " + s.adviceOnKernel()
	case s.module.IsVDSO():
		return "The kernel supplies this code, and no copy of the recorded build was found. " +
			"Add the vdso file from the kernel's debug package, or from ~/.debug on the recording machine."
	case isJIT(s.lib):
		return "This is code that the program generated while it ran, and only its runtime knows the names. " +
			"Add this file, or record again with the runtime's option to write it, such as node --perf-prof."
	case strings.HasPrefix(name, "["):
		return "The kernel supplies this code, so there is no file for it. Add a copy from the kernel's debug package."
	case !s.module.HasID():
		return "No file of this name was found, and the profile records no ID to download it by. " +
			"Add the folder that holds it, or choose its file."
	case len(s.job.servers) > 0:
		return "No file was found, here or on the servers. " +
			"Add the folder that holds this build's binary or symbol file."
	}
	return "No file was found. Add the folder that holds this build's binary or symbol file, or download its symbols."
}

func (s *search) explainTie() string {
	tied := filter(s.candidates, func(c *candidate) bool { return c.Verdict == Tied })
	if !slices.ContainsFunc(tied, func(c *candidate) bool { return c.Container == "" }) {
		return "The file holds several architectures, and neither the profile nor its stacks say which one ran. " +
			"Choose one."
	}
	return "Several files could be this library, and neither an ID nor the stacks tell them apart. Choose one."
}

// explainMismatch speaks of the candidate that came closest.
func (s *search) explainMismatch(r *Result) string {
	closeness := []Verdict{Unreadable, OtherArch, NotChosen, OtherBuild, Contradicted}
	closest := slices.MaxFunc(s.candidates, func(a, b *candidate) int {
		rank := func(c *candidate) int {
			if c.Verdict == Unreadable && s.module.Fits(c.info) {
				return len(closeness)
			}
			return slices.Index(closeness, c.Verdict)
		}
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Evidence.AfterCall, b.Evidence.AfterCall))
	})
	name := locate.Base(closest.Path)
	if isSymbolList(closest) && closest.Verdict != OtherBuild || errors.Is(closest.failure, kallsyms.ErrHidden) {
		return fmt.Sprintf("The %s that was found is not used: %s. %s", name, closest.Reason, s.adviceOnKernel())
	}
	switch closest.Verdict {
	case Contradicted:
		step := "Add the build that ran, or use this one anyway."
		if r.SuggestedBias != 0 {
			step = fmt.Sprintf("They would fit with an offset of %#x: apply it, or add the build that ran.",
				r.SuggestedBias)
		}
		return fmt.Sprintf("The profile records no ID, and the stacks contradict the %s that was found: %s. %s",
			name, closest.Reason, step)
	case OtherBuild:
		return fmt.Sprintf("The %s that was found is another build: its ID is %s, and the profile records %s. "+
			"Add the build that ran, download its symbols, or use this one anyway.",
			name, cmp.Or(closest.ID, "absent"), cmp.Or(s.module.ID, s.module.CodeID, "none"))
	case NotChosen, OtherArch:
		return fmt.Sprintf("The %s that was found is for %s, and %s. "+
			"Add the right file, or choose another architecture.", name, closest.Arch, closest.Reason)
	}
	return explainUnreadable(closest)
}

// explainUnreadable asks for another copy only if the file itself is at fault.
func explainUnreadable(c *candidate) string {
	name := locate.Base(c.Path)
	_, isSystemError := errors.AsType[syscall.Errno](c.failure)
	switch {
	case crash.Find(c.failure) != nil:
		return fmt.Sprintf("Reading %s stopped at an %s. The file is not at fault; please report this.", name, c.Reason)
	case isSystemError:
		return fmt.Sprintf("The %s that was found cannot be read: %s. "+
			"The file may be sound, so mend that and try again.",
			name, c.Reason)
	}
	return fmt.Sprintf("The %s that was found cannot be read: %s. Add a whole copy of it.", name, c.Reason)
}

// warnings are the problems that the search itself met.
func (s *search) warnings(r *Result) []string {
	var warnings []string
	if r.InternalError != nil {
		warnings = append(warnings, fmt.Sprintf("Names may be missing because of an %v.", r.InternalError))
	}
	for _, c := range s.candidates {
		if c.Verdict == Unreadable && len(s.files) > 0 && s.module.Fits(c.info) && crash.Find(c.failure) == nil {
			warnings = append(warnings, fmt.Sprintf("%s could not be read: %s.", c.Path, c.Reason))
		}
	}
	if binary := s.binary(); binary != nil && binary.Evidence.Contradicts() {
		warning := fmt.Sprintf("Only %d of %d return addresses follow a call in %s, so names may be wrong.",
			binary.Evidence.AfterCall, binary.Evidence.Returns, locate.Base(binary.Path))
		if r.SuggestedBias != 0 {
			warning += fmt.Sprintf(" They would fit with an offset of %#x.", r.SuggestedBias)
		}
		warnings = append(warnings, warning)
	}
	if r.Status.NeedsAttention() {
		for _, index := range s.where.Indexes {
			warnings = append(warnings, index.Problems[:min(len(index.Problems), maxFolderProblems)]...)
		}
	}
	return warnings
}

// maxFolderProblems keeps a tree full of unreadable folders from burying the other problems.
const maxFolderProblems = 3
