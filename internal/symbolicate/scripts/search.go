package scripts

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"tokay/internal/symbolicate/sourcemap"
	"tokay/symbolicate"
)

// maxNamesakes bounds how many files of one name are tried in one folder. Those whose paths end most like
// the script's URL come first.
const maxNamesakes = 16

// search is the work on one Request.
type search struct {
	Request
	session  *Session
	listings []*listing

	// recordedID is the debug ID in the script's text, if the profile holds that.
	recordedID string
	bundles    []bundle
	trials     []*trial
	tried      map[string]bool
}

// bundle is a file with the script's name.
type bundle struct {
	*file
	links sourcemap.Links
	tally Tally
}

// trial is one map with what it makes of the script.
type trial struct {
	Candidate
	naming
	// certain is set if the profile itself vouches for the map.
	certain bool
	// rank is lower for a map in a more preferred path.
	rank int
}

func (t *trial) fits() bool { return t.Verdict == "" }

func (t *trial) refuse(verdict symbolicate.Verdict, reason string) {
	t.Verdict = verdict
	t.Reason = reason
}

func (s *search) anyFits() bool { return slices.ContainsFunc(s.trials, (*trial).fits) }

func (s *search) run(ctx context.Context) {
	s.recordedID = sourcemap.LinksOf(s.Script.Content).DebugID
	s.findBundles()
	if address := s.Script.mapURL(); sourcemap.IsInline(address) {
		data, err := sourcemap.DecodeInline(address)
		s.try(ctx, &trial{Candidate: Candidate{Path: InlinePath, FoundBy: "the profile"}, certain: true}, data, err)
	}
	for rank := range s.listings {
		s.tryByName(ctx, rank)
	}
	if !s.anyFits() {
		s.tryByID(ctx)
	}
	if !s.anyFits() {
		s.tryGiven(ctx)
	}
	if len(s.trials) == 0 {
		s.tryOtherHashes(ctx)
	}
	address := s.Script.downloadURL()
	chosenIsRemote := address != nil && s.Chosen == address.String()
	if address != nil && (!s.anyFits() || chosenIsRemote) && isAllowed(s.Hosts, address.Host) {
		data, err := s.session.fetch(ctx, address, s.Hosts)
		remote := &trial{Candidate: Candidate{Path: address.String(), FoundBy: "the profile's sourceMapURL"}}
		s.try(ctx, remote, data, err)
		if err != nil && remote.Verdict == symbolicate.Unreadable {
			remote.Verdict = symbolicate.Failed
		}
	}
	if s.Chosen != "" && !chosenIsRemote {
		s.tryFile(ctx, fileAt(s.Chosen), "your choice", 0)
	}
}

// namesakes returns the files of a name in one listing.
func (s *search) namesakes(rank int, name string) []*file {
	files := slices.Clone(s.listings[rank].byName[name])
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Compare(s.likeness(b.path), s.likeness(a.path)) })
	return files[:min(len(files), maxNamesakes)]
}

// likeness counts the folders that a path and the script's URL end with alike.
func (s *search) likeness(path string) int {
	local := strings.Split(filepath.ToSlash(path), "/")
	remote := strings.Split(sourcemap.WithoutQuery(s.Script.File), "/")
	count := 0
	for count+1 < min(len(local), len(remote)) && local[len(local)-2-count] == remote[len(remote)-2-count] {
		count++
	}
	return count
}

// findBundles reads the files that have the script's name, and puts those that fit first.
func (s *search) findBundles() {
	name := fileNameOf(s.Script.File)
	for rank := range s.listings {
		for _, f := range s.namesakes(rank, name) {
			data, err := f.read()
			if err != nil || !isScriptName(name) {
				continue
			}
			text := strings.TrimPrefix(string(data), "\ufeff")
			links := sourcemap.LinksOf(text)
			// Copies let go of the text.
			links = sourcemap.Links{MapURL: strings.Clone(links.MapURL), DebugID: strings.Clone(links.DebugID)}
			s.bundles = append(s.bundles, bundle{f, links, checkBundle(s.Profile, s.Script, text)})
		}
	}
	slices.SortStableFunc(s.bundles, func(a, b bundle) int { return cmp.Compare(b.tally.Passed, a.tally.Passed) })
}

func (s *search) tryByName(ctx context.Context, rank int) {
	tryName := func(name, foundBy string) {
		for _, f := range s.namesakes(rank, name) {
			if !isScriptName(name) {
				s.tryFile(ctx, f, foundBy, rank)
			}
		}
	}
	name := fileNameOf(s.Script.File)
	if address := s.Script.mapURL(); !sourcemap.IsInline(address) {
		tryName(fileNameOf(address), "the profile's sourceMapURL")
	}
	for _, b := range s.bundles {
		switch {
		case !sourcemap.IsInline(b.links.MapURL):
			tryName(fileNameOf(b.links.MapURL), "the bundle's sourceMappingURL")
		case slices.Contains(s.listings[rank].byName[name], b.file):
			s.tryFile(ctx, b.file, "the bundle's sourceMappingURL", rank)
		}
	}
	if name != "" {
		for _, mapName := range []string{name + ".map", withoutExtension(name) + ".map", name + ".map.json"} {
			tryName(mapName, "the script's name")
		}
	}
}

// expectedID returns the debug ID that the script's map must have, and what has it. Both may be "".
func (s *search) expectedID() (id, holder string) {
	if s.recordedID != "" {
		return s.recordedID, "the script in the profile"
	}
	// Of several bundles that fit as well, any may be the one that ran.
	isSole := len(s.bundles) == 1 || len(s.bundles) > 1 && s.bundles[1].tally.Passed < s.bundles[0].tally.Passed
	if isSole && !s.bundles[0].tally.contradicts() {
		return s.bundles[0].links.DebugID, s.bundles[0].path
	}
	return "", ""
}

func (s *search) tryByID(ctx context.Context) {
	id, _ := s.expectedID()
	if id == "" {
		return
	}
	for rank, l := range s.listings {
		for _, f := range l.maps {
			if ctx.Err() == nil && f.header().debugID == id {
				s.tryFile(ctx, f, "its debug ID", rank)
			}
		}
	}
}

// tryGiven tries the maps that the user named one by one, whatever they are called. Such a map counts
// only if it names the script, or if the evidence for it is strong.
func (s *search) tryGiven(ctx context.Context) {
	const strongEvidence = 3
	for rank, l := range s.listings {
		if len(l.maps) != 1 || !l.maps[0].given || s.tried[l.maps[0].path] || l.maps[0].path == s.Chosen {
			continue
		}
		f := l.maps[0]
		declared := f.header().file
		if declared == fileNameOf(s.Script.File) && declared != "" {
			s.tryFile(ctx, f, `its "file"`, rank)
			continue
		}
		if !s.Script.LooksMinified(s.Profile) {
			continue
		}
		s.tryFile(ctx, f, "its fit", rank)
		last := s.trials[len(s.trials)-1]
		if !last.fits() || last.evidence.Own.Passed < strongEvidence {
			s.trials = s.trials[:len(s.trials)-1]
			delete(s.tried, f.path)
		}
	}
}

// tryOtherHashes shows why a later build is of no use, where the name of each file holds a hash of its content.
func (s *search) tryOtherHashes(ctx context.Context) {
	const mostShown = 3
	stem := stemOf(fileNameOf(s.Script.File))
	for rank, l := range s.listings {
		for _, f := range l.byStem[stem] {
			if len(s.trials) == mostShown || s.tried[f.path] {
				continue
			}
			s.tryFile(ctx, f, "the script's name without its hash", rank)
			if last := s.trials[len(s.trials)-1]; last.fits() {
				last.refuse(symbolicate.OtherBuild, "its name holds another hash than the script's")
			}
		}
	}
}

func (s *search) tryFile(ctx context.Context, f *file, foundBy string, rank int) {
	if s.tried[f.path] {
		return
	}
	data, err := f.readMap()
	s.try(ctx, &trial{Candidate: Candidate{Path: f.path, FoundBy: foundBy}, rank: rank}, data, err)
}

// try applies a map that has been read, or has failed to be, and adds the trial.
func (s *search) try(ctx context.Context, t *trial, data []byte, err error) {
	s.tried[t.Path] = true
	s.trials = append(s.trials, t)
	if err == nil {
		err = s.apply(ctx, t, data)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		t.refuse(symbolicate.Absent, "there is no such file")
	case err != nil:
		t.refuse(symbolicate.Unreadable, err.Error())
	default:
		s.judge(t)
	}
}

func (s *search) apply(ctx context.Context, t *trial, data []byte) error {
	parsed, err := sourcemap.Parse(data)
	if err != nil {
		return err
	}
	t.DebugID = parsed.DebugID
	n := &namer{profile: s.Profile, script: s.Script, parsed: parsed, mapPath: t.Path, mapURL: s.Script.File}
	if address := s.Script.mapURL(); address != "" && !sourcemap.IsInline(address) {
		n.mapURL = sourcemap.Resolve(s.Script.File, address)
	}
	// A map from the profile or from a server is not the user's, and so cannot lead to the user's files.
	if t.Path != InlinePath && !isRemote(t.Path) && isRegular(t.Path) {
		n.folder = filepath.Dir(t.Path)
	}
	t.naming, err = n.apply(ctx)
	if err == nil && t.usedDisk && t.evidence.Contradicts() && s.bundleBeside(t.Path).tally.Passed > 0 {
		// The sources on disk may have been edited since the build. The bundle can still vouch for the map.
		n.folder = ""
		t.naming, err = n.apply(ctx)
	}
	if t.evidence.All.Checked == 0 {
		t.evidence.Bundle = s.bundleBeside(t.Path).tally
	}
	t.Evidence = t.evidence
	return err
}

func isRemote(path string) bool {
	return strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://")
}

// bundleBeside returns the bundle in a map's folder, or the zero value.
func (s *search) bundleBeside(mapPath string) bundle {
	for _, b := range s.bundles {
		if filepath.Dir(b.path) == filepath.Dir(mapPath) {
			return b
		}
	}
	return bundle{}
}

// judge refuses a map that does not fit, and says what speaks for one that does.
func (s *search) judge(t *trial) {
	id, holder := s.expectedID()
	hasIDs := id != "" && t.DebugID != ""
	switch {
	case t.certain:
		t.Reason = "the script that ran held it"
	case hasIDs && id != t.DebugID:
		t.refuse(symbolicate.OtherBuild, "its debug ID is "+t.DebugID+", and that of "+holder+" is "+id)
	case hasIDs && id == s.recordedID:
		t.certain = true
		t.Reason = "its debug ID is that of the script in the profile"
	case t.evidence.Contradicts():
		t.refuse(symbolicate.Contradicted, t.evidence.objection())
	default:
		t.Reason = t.evidence.support()
	}
}
