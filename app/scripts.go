package app

import (
	"cmp"
	"context"
	"slices"

	"tokay/internal/crash"
	"tokay/internal/symbolicate/scripts"
	"tokay/model"
	"tokay/symbolicate"
)

// ScriptID indexes Snapshot.ScriptStates. It stays the same for as long as a Document is open.
type ScriptID int

// Script is what a Snapshot knows of one script and its source map.
type Script struct {
	// Result is never nil. Unless the State is Settled, it is the one from before.
	*scripts.Result
	// Recorded is what the profile says of the script.
	Recorded *scripts.Script
	// Chosen is the map that the user chose, or "".
	Chosen string
	State  State
	// Failure, unless nil, is the bug in Tokay that stopped the work. The State is then Cancelled.
	Failure error

	// hosts are those that the user agreed to when asking for a download of the map.
	hosts []string
}

// script is the changing state of one script. Document.mu guards it.
type script struct {
	Script
	run *run // the only run whose answer still counts; nil unless Pending
}

// listScripts sets the scripts' fixes from the settings and the options, and their names from the profile.
func (d *Document) listScripts() {
	saved := d.saved()
	recorded := scripts.List(d.Profile)
	d.scripts = make([]script, len(recorded))
	for id := range recorded {
		s := &recorded[id]
		d.scripts[id].Script = Script{
			Result:   scripts.AsSaved(d.Profile, s),
			Recorded: s,
			Chosen:   cmp.Or(chosenMap(d.options.Maps, s), saved.ProfileFixes[scriptKey(d.Profile, s)].File),
		}
	}
	d.showScriptNames()
}

// The methods from here to resolveScripts need d.mu held.

// release takes the script away from its run, whose answer for it will be ignored.
func (s *script) release(state State) {
	s.State = state
	if s.run == nil {
		return
	}
	s.run.owed--
	if s.run.owed == 0 {
		s.run.cancel()
	}
	s.run = nil
}

func (d *Document) hasPendingScripts() bool {
	return slices.ContainsFunc(d.scripts, func(s script) bool { return s.run != nil })
}

func (d *Document) cancelScripts() {
	for id := range d.scripts {
		if s := &d.scripts[id]; s.run != nil {
			s.release(Cancelled)
			s.hosts = nil
		}
	}
}

// restartScripts keeps the scripts that may wait for a server from holding up the others.
func (d *Document) restartScripts() {
	var local, remote []ScriptID
	for id := range d.scripts {
		if d.scripts[id].hosts == nil {
			local = append(local, ScriptID(id))
		} else {
			remote = append(remote, ScriptID(id))
		}
	}
	d.scheduleScripts(local)
	d.scheduleScripts(remote)
}

// scheduleScripts starts one run for some scripts, whose names then arrive together.
func (d *Document) scheduleScripts(ids []ScriptID) {
	if d.ctx.Err() != nil || len(ids) == 0 {
		return
	}
	if !d.hasPendingScripts() {
		d.total++
	}
	ctx, cancel := context.WithCancel(d.ctx)
	r := &run{owed: len(ids), cancel: cancel}
	requests := make([]scripts.Request, len(ids))
	for i, id := range ids {
		s := &d.scripts[id]
		s.release(Pending)
		s.run = r
		s.Failure = nil
		requests[i] = scripts.Request{
			Profile: d.Profile,
			Script:  s.Recorded,
			Paths:   d.folders,
			Hosts:   union(d.options.MapHosts, s.hosts),
			Chosen:  s.Chosen,
		}
	}
	if d.idle == nil {
		d.idle = make(chan struct{})
	}
	go func() {
		results, err := resolveScripts(ctx, &d.mapSession, requests)
		// Otherwise the run was cancelled, and whoever cancels has already taken its scripts.
		if err == nil || crash.Find(err) != nil {
			d.change(func() { d.deliverScripts(r, ids, results, err) })
		}
	}()
}

func (d *Document) deliverScripts(r *run, ids []ScriptID, results []*scripts.Result, bug error) {
	d.failure = cmp.Or(d.failure, bug)
	for i, id := range ids {
		switch s := &d.scripts[id]; {
		case s.run != r:
		case bug != nil:
			s.release(Cancelled)
			s.Failure = bug
		default:
			s.release(Settled)
			s.Result = results[i]
		}
	}
	d.showScriptNames()
}

// showScriptNames changes the Analyzer only if the names change.
func (d *Document) showScriptNames() {
	results := make([]*scripts.Result, len(d.scripts))
	for id := range d.scripts {
		results[id] = d.scripts[id].Result
	}
	names := d.analyzer.Names()
	merged := scripts.Merge(names.Scripts, results)
	if merged != names.Scripts {
		d.analyzer = d.analyzer.WithNames(model.Names{Libs: names.Libs, Scripts: merged})
	}
}

// resolveScripts works on one script at a time, so that only one map is in memory.
// It fails only if ctx ends, or with a *crash.Error.
func resolveScripts(
	ctx context.Context, session *scripts.Session, requests []scripts.Request,
) ([]*scripts.Result, error) {
	results := make([]*scripts.Result, len(requests))
	for i, request := range requests {
		result, err := session.Resolve(ctx, request)
		if err != nil {
			return nil, err
		}
		results[i] = result
	}
	return results, nil
}

// nameScripts does at once, for a profile of a batch, what a Document does in the background.
func nameScripts(ctx context.Context, session *scripts.Session, p *model.Profile, options Options) ([]Script, error) {
	recorded := scripts.List(p)
	named := make([]Script, len(recorded))
	for id := range recorded {
		s := &recorded[id]
		named[id] = Script{Result: scripts.AsSaved(p, s), Recorded: s, Chosen: chosenMap(options.Maps, s)}
		if options.NoSymbols {
			continue
		}
		result, err := session.Resolve(ctx, scripts.Request{
			Profile: p,
			Script:  s,
			Paths:   absolutePaths(options.Symbols.Paths),
			Hosts:   options.MapHosts,
			Chosen:  named[id].Chosen,
		})
		if err != nil {
			return nil, err
		}
		named[id].Result = result
	}
	return named, nil
}

// ScriptWarnings says which scripts have names that may be wrong, and which had a map that was not used.
func ScriptWarnings(named []Script) []string {
	var warnings []string
	for _, s := range named {
		notes := s.Problems
		switch s.Status {
		case symbolicate.Forced:
			notes = append([]string{"its names are forced from " + s.File + ", and may be wrong"}, notes...)
		case symbolicate.Mismatch, symbolicate.Ambiguous:
			notes = append([]string{s.Explanation}, notes...)
		default:
		}
		for _, note := range notes {
			warnings = append(warnings, s.Recorded.Name()+": "+note)
		}
	}
	return union(warnings)
}

func namesOf(named []Script) *model.ScriptNames {
	results := make([]*scripts.Result, len(named))
	for id := range named {
		results[id] = named[id].Result
	}
	return scripts.Merge(nil, results)
}
