package app

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"tokay/app/settings"
	"tokay/internal/symbolicate/scripts"
	"tokay/model"
)

var errNoMapURL = errors.New("the profile records no address from which a source map could be fetched")

// NamedMap is a source map that the command line chooses for a script.
type NamedMap struct {
	// Script is a URL, a file name, or the end of a URL's path.
	Script string
	File   string
}

// AppliesTo reports whether a profile has the script.
func (m NamedMap) AppliesTo(p *model.Profile) bool {
	return slices.ContainsFunc(scripts.List(p), func(s scripts.Script) bool { return s.Is(m.Script) })
}

// chosenMap returns the last of the maps that is named for a script, or "".
func chosenMap(named []NamedMap, s *scripts.Script) string {
	for _, m := range slices.Backward(named) {
		if s.Is(m.Script) {
			return absolute(LocalPath(m.File))
		}
	}
	return ""
}

// ChooseMap uses a file as a script's source map whatever the evidence. Like every fix it is remembered
// and can be undone; an error means only that the settings could not be saved.
func (d *Document) ChooseMap(id ScriptID, path string) error {
	file := absolute(LocalPath(path))
	return d.fixScript("Choose Source Map", id, func(s *Script) { s.Chosen = file })
}

// UseMap uses one of the maps that were tried for a script, even that of another build.
func (d *Document) UseMap(id ScriptID, candidate scripts.Candidate) error {
	action := "Choose Source Map"
	if candidate.IsOtherBuild() {
		action = "Use Anyway"
	}
	return d.fixScript(action, id, func(s *Script) { s.Chosen = candidate.Path })
}

// ResetScript takes back the choice of a script's map, and its download.
func (d *Document) ResetScript(id ScriptID) error {
	return d.fixScript("Reset", id, func(s *Script) {
		s.Chosen = ""
		s.hosts = nil
	})
}

func (d *Document) fixScript(action string, id ScriptID, correct func(*Script)) error {
	d.change(func() {
		before := d.captureScripts(action, id)
		s := &d.scripts[id].Script
		correct(s)
		was := before.scripts[id]
		if was.Chosen != s.Chosen || !slices.Equal(was.hosts, s.hosts) {
			d.undo = append(d.undo, before)
			d.redo = nil
		}
		d.scheduleScripts([]ScriptID{id})
	})
	return d.rememberMap(id)
}

// DownloadMaps fetches the maps of some scripts from the addresses that the profile records, as one step of
// undo. It contacts nothing and returns a *ConsentError until AllowHosts has been given every host involved.
func (d *Document) DownloadMaps(ids ...ScriptID) error {
	states := d.Snapshot().ScriptStates
	var wanted []ScriptID
	var hosts []string
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if host := states[id].Recorded.MapHost(); host != "" {
			wanted = append(wanted, id)
			hosts = union(hosts, []string{host})
		}
	}
	if len(wanted) == 0 {
		return errNoMapURL
	}
	saved := d.saved()
	var err error
	d.change(func() {
		allowed := union(d.allowed, saved.AllowedHosts, d.options.MapHosts)
		if len(union(allowed, hosts)) > len(allowed) {
			err = &ConsentError{hosts}
			return
		}
		d.undo = append(d.undo, d.captureScripts("Download", wanted...))
		d.redo = nil
		for _, id := range wanted {
			d.scripts[id].hosts = allowed
		}
		d.scheduleScripts(wanted)
	})
	return err
}

// captureScripts and restoreScripts need d.mu held.

func (d *Document) captureScripts(action string, ids ...ScriptID) edit {
	step := d.capture(action)
	for _, id := range ids {
		step.scripts[id] = d.scripts[id].Script
	}
	return step
}

// restoreScripts takes a step of undo or redo, and notes the way back. It returns the scripts whose choice changed.
func (d *Document) restoreScripts(step, back edit) (refixed []ScriptID) {
	var outdated []ScriptID
	for id, state := range step.scripts {
		s := &d.scripts[id]
		back.scripts[id] = s.Script
		if state.Chosen != s.Chosen {
			refixed = append(refixed, id)
		}
		s.Chosen = state.Chosen
		s.hosts = state.hosts
		if state.State != Settled || step.epoch != d.epoch {
			outdated = append(outdated, id)
			continue
		}
		s.release(Settled)
		s.Script = state
	}
	d.scheduleScripts(outdated)
	if len(step.scripts) > 0 {
		d.showScriptNames()
	}
	return refixed
}

// scriptKey identifies a script within one recording, wherever the file is moved to. A choice is remembered
// for that recording alone, because the same URL serves another build in the next.
func scriptKey(p *model.Profile, s *scripts.Script) string {
	// Sum the positions, so that the key survives a change in the order in which the reader lists them.
	var sum int64
	for _, id := range s.Funcs {
		sum += int64(p.Funcs[id].Line)<<24 + int64(p.Funcs[id].Column)
	}
	text := fmt.Appendf(nil, "script %s %.0f %q %d", p.Meta.Format, p.Meta.StartTime, s.File, sum)
	hash := sha256.Sum256(text)
	return hex.EncodeToString(hash[:16])
}

// rememberMap saves a script's present choice.
func (d *Document) rememberMap(id ScriptID) error {
	state := d.Snapshot().ScriptStates[id]
	// The settings may keep the change for later, so it must not hold on to the profile.
	key := scriptKey(d.Profile, state.Recorded)
	fix := settings.Fix{File: state.Chosen}
	if state.Chosen == chosenMap(d.options.Maps, state.Recorded) {
		fix = settings.Fix{} // The choice came from the options, and is not the user's own.
	}
	return d.remember(func(s *settings.Settings) { storeFix(s.ProfileFixes, key, fix) })
}
