package htmlreport

import (
	"context"
	"slices"

	"tokay/internal/app/findings"
	"tokay/internal/app/report"
	"tokay/model/export"
)

type findingList struct {
	Summary   string
	Entries   []findingEntry
	Unchecked []string
}

type findingEntry struct {
	Title, Note, Advice string
	Function, Location  string
	// Where names the thread and the time.
	Where          string
	AboutRecording bool
}

// listFindings runs the rules on the profile as it was recorded, and removes private text afterwards.
// Without its URLs, the rules could not tell the user's own code from a package's, and would blame the wrong one.
func listFindings(ctx context.Context, wanted Profile, scrubber *export.Scrubber) (*findingList, error) {
	snapshot := wanted.Document.Snapshot()
	found, err := findings.Find(ctx, snapshot, wanted.Document.Markers, wanted.FindingThreads...)
	if err != nil {
		return nil, err
	}
	// A finding on a thread that private and ordinary windows shared could be about either.
	public := slices.DeleteFunc(scrubber.KeptThreads(found.Threads), scrubber.RemovesPartOf)
	leavesOutThreads := len(public) < len(found.Threads)
	const leftOut = "The threads that served private windows were not checked."
	if leavesOutThreads && len(public) == 0 {
		return &findingList{Summary: leftOut}, nil
	}
	if leavesOutThreads {
		found, err = findings.Find(ctx, snapshot, wanted.Document.Markers, public...)
		if err != nil {
			return nil, err
		}
	}

	list := &findingList{Summary: scrubThreadsLabel(found.Summary, snapshot.Profile, found.Threads, scrubber)}
	for _, finding := range found.Findings {
		entry := newFindingEntry(finding, scrubber)
		thread := report.ThreadsLabel(snapshot.Profile, finding.Threads)
		thread = scrubThreadsLabel(thread, snapshot.Profile, finding.Threads, scrubber)
		entry.Where = report.Joined(thread, describeRange(snapshot.Profile, finding.Range))
		list.Entries = append(list.Entries, entry)
	}
	for _, gap := range found.Unchecked {
		list.Unchecked = append(list.Unchecked, scrubGap(gap, scrubber))
	}
	if leavesOutThreads {
		list.Unchecked = append(list.Unchecked, leftOut)
	}
	return list, nil
}

// removedFile stands for the bare name of a file, which no search for URLs and paths would find.
const removedFile = "<file>"

func newFindingEntry(finding findings.Finding, scrubber *export.Scrubber) findingEntry {
	entry := findingEntry{
		Title:          finding.Title,
		Note:           finding.Note,
		Advice:         scrubber.Text(finding.Advice), // It may name a library.
		AboutRecording: finding.AboutRecording,
	}
	if finding.Function != nil {
		entry.Function = scrubber.ShortFuncName(finding.Function)
	}
	if scrubber.ChangesText() {
		entry.Title = scrubber.Text(finding.TitleWith(entry.Function, removedFile))
	}
	finding.Place.File = scrubber.File(finding.Place.File)
	entry.Location = finding.Location()
	return entry
}

func scrubGap(gap findings.Unchecked, scrubber *export.Scrubber) string {
	if !scrubber.ChangesText() {
		return gap.What
	}
	return scrubber.Text(gap.WhatWith(removedFile))
}
