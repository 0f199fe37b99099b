package app

import (
	"slices"

	"tokay/model"
	"tokay/symbolicate"
)

// edit is one step of undo or redo: the state that some libraries or scripts go back to.
type edit struct {
	action  string
	epoch   int // the results are good for as long as the document's epoch is this
	libs    map[model.LibID]Library
	scripts map[ScriptID]Script
}

// ChooseFile uses a file for a library whatever its ID, and symbolicates that library alone.
// Like every fix it is remembered and can be undone; an error means only that the
// settings could not be saved.
func (d *Document) ChooseFile(lib model.LibID, path string) error {
	file := absolute(LocalPath(path))
	return d.fix("Choose File", lib, func(l *Library) { l.Fix.File, l.Fix.Arch = file, "" })
}

// UseCandidate uses one of the files, slices or ABIs that were tried, even another build.
func (d *Document) UseCandidate(lib model.LibID, candidate symbolicate.Candidate) error {
	action := "Use Anyway"
	switch {
	case candidate.Container != "":
		action = "Choose Architecture"
	case candidate.Verdict == symbolicate.NotChosen:
		action = "Choose File"
	}
	choice := candidate.Fix()
	return d.fix(action, lib, func(l *Library) { l.Fix.File, l.Fix.Arch = choice.File, choice.Arch })
}

// SetOffset adds an offset to a library's addresses, in this profile alone. See ParseOffset.
func (d *Document) SetOffset(lib model.LibID, offset int64) error {
	return d.fix("Offset", lib, func(l *Library) { setBias(&l.Fix, &d.Profile.Libs[lib], offset) })
}

// Reset takes back all of a library's fixes.
func (d *Document) Reset(lib model.LibID) error {
	return d.fix("Reset", lib, func(l *Library) { l.Fix, l.download = symbolicate.Fix{}, nil })
}

func (d *Document) fix(action string, id model.LibID, correct func(*Library)) error {
	d.change(func() {
		before := d.capture(action, id)
		lib := &d.libs[id].Library
		correct(lib)
		if was := before.libs[id]; was.Fix != lib.Fix || was.download != lib.download {
			d.undo = append(d.undo, before)
			d.redo = nil
		}
		d.schedule([]model.LibID{id})
	})
	return d.rememberFix(id)
}

// Undo takes back the last fix, if there is one.
func (d *Document) Undo() error { return d.travel(&d.undo, &d.redo) }

// Redo makes the last undone fix again, if there is one.
func (d *Document) Redo() error { return d.travel(&d.redo, &d.undo) }

func (d *Document) travel(from, to *[]edit) error {
	var refixed []model.LibID
	var refixedScripts []ScriptID
	d.change(func() {
		last := len(*from) - 1
		if last < 0 {
			return
		}
		step := (*from)[last]
		*from = slices.Delete(*from, last, last+1)
		back := d.capture(step.action)
		for id, state := range step.libs {
			back.libs[id] = d.libs[id].Library
			if state.Fix != d.libs[id].Fix {
				refixed = append(refixed, id)
			}
			d.restore(id, state, step.epoch)
		}
		refixedScripts = d.restoreScripts(step, back)
		*to = append(*to, back)
	})
	for _, id := range refixedScripts {
		if err := d.rememberMap(id); err != nil {
			return err
		}
	}
	for _, id := range refixed {
		if err := d.rememberFix(id); err != nil {
			return err
		}
	}
	return nil
}

// capture and restore need d.mu held.

func (d *Document) capture(action string, libs ...model.LibID) edit {
	step := edit{action, d.epoch, map[model.LibID]Library{}, map[ScriptID]Script{}}
	for _, id := range libs {
		step.libs[id] = d.libs[id].Library
	}
	return step
}

// restore swaps the old result back in if it still holds, and otherwise works it out again.
func (d *Document) restore(id model.LibID, state Library, epoch int) {
	lib := &d.libs[id]
	lib.Fix, lib.download = state.Fix, state.download
	if state.State != Settled || epoch != d.epoch {
		d.schedule([]model.LibID{id})
		return
	}
	lib.release()
	lib.State = Settled
	d.setResult(id, state.Result)
}
