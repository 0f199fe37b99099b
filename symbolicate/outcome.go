package symbolicate

import (
	"cmp"
	"slices"

	"tokay/model"
	"tokay/symbolicate/internal/formats"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

// AsSaved describes a library as the profile saved it, without reading any file.
func AsSaved(lib *model.Lib) *Result {
	r := &Result{Status: savedStatus(lib), Arch: formats.Arch(lib.Arch), lib: lib}
	r.Explanation = explainSaved(lib, r.Status)
	if r.Status == Forced {
		r.File = lib.Saved.ForcedFile
	}
	r.count()
	return r
}

func savedStatus(lib *model.Lib) Status {
	switch {
	case lib.Saved != nil && lib.Saved.ForcedFile != "":
		return Forced
	case lib.HasNamedFuncs || savedDetail(lib) > object.NoSymbols:
		return Embedded
	case len(lib.Addresses) == 0:
		return Unused
	}
	return Missing
}

// savedDetail judges what kind of file the profile's own names came from.
func savedDetail(lib *model.Lib) object.Detail {
	if lib.Saved == nil {
		return object.NoSymbols
	}
	return detailOf(lib.Saved.Locations)
}

// detailOf judges what kind of file some names came from.
func detailOf(locations []model.Location) object.Detail {
	detail := object.NoSymbols
	for _, location := range locations {
		if len(location.Calls) == 0 {
			continue
		}
		if len(location.Calls) > 1 || location.Calls[0].Line > 0 {
			return object.DebugInfo
		}
		detail = object.SymbolTable
	}
	return detail
}

// count fills in Addresses and Named. An address that is both a leaf and a call counts once.
func (r *Result) count() {
	names := cmp.Or(r.Names, r.lib.Saved)
	named := make(map[uint64]bool, len(r.lib.Addresses))
	for i, address := range r.lib.Addresses {
		location := model.Location{Address: address.Guess()}
		if names != nil {
			location = names.Locations[i]
		}
		if len(location.Calls) > 0 && !named[location.Address] {
			r.Named++
		}
		named[location.Address] = named[location.Address] || len(location.Calls) > 0
	}
	r.Addresses = len(named)
}

// result sums up a search whose files have been read.
func (s *search) result() *Result {
	// In a call tree, all copies of a function must have one name.
	nameInlinedCopies(s.locations, s.notes)
	r := &Result{Status: s.status, Arch: s.arch, SuggestedBias: s.suggestBias(), lib: s.lib}
	if len(s.files) > 0 {
		file := s.files[0]
		r.File = file.Path
		r.Kind = file.Kind
		r.Symbols = s.symbols
		r.Arch = cmp.Or(s.files[len(s.files)-1].Arch, r.Arch)
		r.Names = s.names()
		r.resolved = s.resolved
		r.images = s.images()
		s.keepForLater(r)
	} else {
		s.withoutFile(r)
	}
	r.Candidates = s.tried()
	r.InternalError = s.job.internalError
	r.count()
	r.Explanation = s.explain(r)
	r.Problems = slices.Concat(s.problems, s.warnings(r))
	return r
}

func (s *search) names() *model.LibNames {
	names := &model.LibNames{Locations: s.locations, Bias: s.bias(), Settled: s.settled()}
	if s.status == Forced {
		names.ForcedFile = s.files[0].Path
	}
	if s.lib.Saved != nil {
		names.Locations = slices.Clone(s.locations) // The search's own stay as the files gave them.
	}
	keepsAll := s.keepsSavedNames()
	keepsSome := isJIT(s.lib) && !s.overrulesSaved() // Its file may have been copied while it grew.
	for i, saved := range s.saved().Locations {
		isGap := len(names.Locations[i].Calls) == 0
		if len(saved.Calls) > 0 && (keepsAll || keepsSome && isGap) {
			address := names.Locations[i].Address
			saved.FuncStart += address - saved.Address // which may have included the link-time base
			saved.Address = address
			names.Locations[i] = saved
		}
	}
	return names
}

// settled reports whether the resolved addresses are the same that the binary would give.
func (s *search) settled() bool {
	if s.placesJITCode() {
		return true
	}
	hasHeaders := len(s.images()) > 0
	for i, a := range s.lib.Addresses {
		switch {
		case a.Space == model.FileOffset && s.binary() == nil && (!s.resolved[i].known || len(s.files) == 0):
			return false
		case a.Space == model.RelativeOrLinked && !hasHeaders, a.Space == model.Biased && len(s.files) == 0:
			return false
		}
	}
	return true
}

// keepsSavedNames reports whether the profile's names are better than the file's, as when an
// export is opened where only the stripped library is installed. The file then fills the gaps.
func (s *search) keepsSavedNames() bool {
	if s.lib.Saved == nil || s.overrulesSaved() {
		return false
	}
	losesInlinedCalls := hasInlinedCalls(s.lib.Saved.Locations) && !hasInlinedCalls(s.locations)
	return losesInlinedCalls || savedDetail(s.lib) > max(s.files[0].info.Detail, detailOf(s.locations))
}

// overrulesSaved reports whether a fix, now or in the export, means that the saved names do not count.
func (s *search) overrulesSaved() bool {
	return s.saved().ForcedFile != "" || s.status == Forced || s.shift() != 0
}

// withoutFile leaves the library as it was saved, but for an offset on bare addresses.
func (s *search) withoutFile(r *Result) {
	saved := savedStatus(s.lib)
	switch {
	case saved == Forced:
		r.Status, r.File = Forced, s.lib.Saved.ForcedFile
	case saved == Embedded && (s.status == Missing || isJIT(s.lib)):
		r.Status = Embedded
	}
	if s.shift() != 0 && savedDetail(s.lib) == object.NoSymbols {
		r.Names = &model.LibNames{Locations: s.locations, Bias: s.bias(), Settled: s.settled()}
	}
}

// tried lists the candidates, the recorded path if nothing lies there, and the failed downloads.
func (s *search) tried() []Candidate {
	var tried []Candidate
	for _, c := range s.candidates {
		tried = append(tried, c.Candidate)
	}
	hasNoFile := s.lib.Path == s.lib.Name && (s.module.IsKernel() || s.module.IsVDSO())
	wasLookedAt := s.lib.Path != "" && !s.where.IgnoresRecorded && !hasNoFile
	if wasLookedAt && !slices.ContainsFunc(tried, func(c Candidate) bool { return c.Path == s.lib.Path }) {
		if _, err := s.job.identify(s.where.Local(s.lib.Path)); locate.IsAbsent(err) {
			tried = append(tried, Candidate{
				Path:    s.lib.Path,
				Verdict: Absent,
				Reason:  "the recorded path is not on this machine",
			})
		}
	}
	for _, discarded := range s.job.discarded {
		if !slices.ContainsFunc(tried, func(c Candidate) bool { return c.Path == discarded.Path }) {
			tried = append(tried, discarded)
		}
	}
	return slices.Concat(tried, s.skippedPlaces(), s.job.failedDownloads())
}
