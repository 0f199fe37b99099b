package codeview

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"tokay/app"
	"tokay/app/listing"
	"tokay/internal/app/report"
	"tokay/internal/app/sourcepath"
	"tokay/internal/symbolicate/sources"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// finder is one search for a source of native code. It notes in the Source what it learns on the way.
type finder struct {
	reader  *Reader
	ctx     context.Context
	request Request
	source  *Source

	record   sources.Record
	lastLine int
	// doubtful is the first file that was found and cannot be the one that was compiled.
	doubtful *file
	// failures are sentences on what could not be read or downloaded.
	failures []string
}

type file struct {
	origin  string
	content []byte
}

type recordKey struct {
	library *symbolicate.Result
	path    string
}

// find tries the symbol file, the disk and then the downloads. A doubtful file is the last resort.
func (f *finder) find(recorded string, lastLine int) (origin, text string, err error) {
	f.source.Recorded = recorded
	f.lastLine = lastLine
	err = f.readRecord()
	if isFatal(f.ctx, err) {
		return "", "", err
	}
	f.noteFailure(err)
	f.record.Checksum = cmp.Or(f.record.Checksum, sources.ChecksumInPath(recorded))

	found := f.embedded()
	if found == nil {
		found = f.onDisk()
	}
	if found == nil {
		found = f.downloaded()
	}
	if found == nil && f.doubtful != nil {
		found = f.doubtful
		f.source.Warning = f.whyDoubtful()
	}
	if found == nil {
		f.source.Problem = f.whyMissing()
		return "", "", &listing.NotFoundError{Recorded: recorded}
	}
	text, err = sources.Text(found.content)
	return found.origin, text, err
}

func (f *finder) noteFailure(err error) {
	if err != nil {
		f.failures = append(f.failures, err.Error()+".")
	}
}

func (f *finder) readRecord() error {
	key := recordKey{f.request.library(), f.source.Recorded}
	record, isKnown := f.reader.records.get(key)
	if isKnown || key.library == nil {
		f.record = record
		return nil
	}
	if f.request.Effort == Quick {
		f.source.IsPartial = true
		return nil
	}

	sampled, err := f.request.View.Addresses(f.ctx, f.request.Function)
	if err != nil {
		return err
	}
	isInFile := func(call model.Call) bool { return call.File == key.path }
	at := slices.IndexFunc(sampled, func(a analysis.AddressWeights) bool { return slices.ContainsFunc(a.Calls, isInFile) })
	if at < 0 {
		return nil
	}
	f.record, err = key.library.SourceRecord(f.ctx, sampled[at].Address, key.path)
	if err == nil {
		f.reader.records.put(key, f.record)
	}
	return err
}

func (f *finder) embedded() *file {
	if f.record.Embedded == "" {
		return nil
	}
	origin := report.Joined(f.source.Recorded, "embedded in "+report.LastPart(f.request.library().File))
	return &file{origin, []byte(f.record.Embedded)}
}

func (f *finder) onDisk() *file {
	recorded := f.source.Recorded
	prefixes := f.reader.document.SourcePrefixes()
	for _, path := range slices.Concat(sourcepath.Local(recorded, prefixes), sources.Installed(recorded)) {
		content, err := sources.ReadFile(path)
		if err != nil {
			f.noteFailure(&app.FileError{Name: path, Err: err})
			continue
		}
		found := f.judge(path, content)
		if found != nil {
			return found
		}
	}
	return nil
}

// judge returns a file unless it is empty or cannot be the one that was compiled.
func (f *finder) judge(origin string, content []byte) *file {
	if len(content) == 0 {
		return nil
	}
	found := &file{origin, content}
	isTooShort := !f.record.Checksum.IsKnown() && bytes.Count(content, []byte("\n"))+1 < f.lastLine
	if isTooShort || f.record.Checksum.Contradicts(content) {
		f.doubtful = cmp.Or(f.doubtful, found)
		return nil
	}
	return found
}

func (f *finder) whyDoubtful() string {
	warning := staleWarning
	if f.record.Checksum.IsKnown() {
		warning = "This file differs from the one that was compiled, by its " + f.record.Checksum.Name() + "."
	}
	return strings.Join(slices.Concat([]string{warning}, f.failures), " ")
}

func (f *finder) whyMissing() string {
	recorded := f.source.Recorded
	switch {
	case len(f.source.Downloading) > 0:
		return "Downloading " + report.LastPart(sourcepath.Plain(recorded)) + " from " + f.source.Downloading[0] + "…"
	case f.source.IsPartial:
		return "Looking for " + recorded + "…"
	}

	sentences := slices.Concat([]string{recorded + " is not on this machine."}, f.failures)
	switch crate := sources.Crate(recorded); {
	case crate != "":
		sentences = append(sentences,
			"Your Cargo folder does not have the crate "+crate+". Run “cargo fetch” in a project that uses it.")
	case sources.RustRevision(recorded) != "":
		sentences = append(sentences, "“rustup component add rust-src” installs it, for the toolchain that built this.")
	case f.record.NeedsCommand:
		sentences = append(sentences, "The PDB has only a command that would get it, and Tokay runs none.")
	}
	next := "Choose Locate… or drop the folder of sources here."
	if hosts := f.source.Offer.Hosts; len(hosts) > 0 {
		next = "Choose Download to ask " + strings.Join(hosts, ", ") + " for it, or Locate… to point it out."
	}
	return strings.Join(append(sentences, next), " ")
}
