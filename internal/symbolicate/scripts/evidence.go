package scripts

import (
	"fmt"
	"slices"
	"strings"

	"tokay/internal/symbolicate/jstext"
	"tokay/internal/symbolicate/sourcemap"
	"tokay/model"
)

const ownFunctions = "sampled functions of the app's own"

// fewestMisses is how many functions must miss before a map that fits some others is refused.
const fewestMisses = 3

// Tally counts the sampled functions that could be checked, and those of them that passed.
type Tally struct{ Passed, Checked int }

func (t *Tally) add(passed bool) {
	t.Checked++
	if passed {
		t.Passed++
	}
}

func (t Tally) missed() int { return t.Checked - t.Passed }

// contradicts allows for a few functions that a compiler has made up. After one small edit, over 80% of a
// bundle's later functions miss.
func (t Tally) contradicts() bool {
	isMany := t.missed() >= fewestMisses && t.missed()*4 > t.Checked
	return isMany || t.Passed == 0 && t.Checked > 1
}

// Evidence says how well a map fits the functions that were sampled. A profile seldom holds a script's text
// or ID, so this is all that tells one build from another.
type Evidence struct {
	// Own counts the app's own functions that the map leads to the head of a function in its sources.
	// All counts those of its dependencies too, which an edit to the app often leaves in their places.
	Own, All Tally
	// Tail counts the last of the app's own functions in the script, if nearly all of those miss. An edit moves
	// only what comes after it.
	Tail Tally
	// Bundle counts the functions that start where one does in the script beside the map. It is taken only
	// if the map has no sources to check against.
	Bundle Tally
	// Mapped counts the sampled positions that the map covers.
	Mapped Tally
}

// Contradicts reports whether the map cannot be that of the script that ran.
func (e Evidence) Contradicts() bool { return e.objection() != "" }

// objection says what speaks against the map, or returns "".
func (e Evidence) objection() string {
	switch {
	case e.Mapped.Passed == 0 && e.Mapped.contradicts():
		return fmt.Sprintf("it covers none of the %d sampled positions", e.Mapped.Checked)
	case e.Own.contradicts():
		return describeLandings(e.Own, ownFunctions)
	case e.Tail.Checked > 0:
		return describeLandings(e.Tail, "sampled functions at the script's end")
	case e.All.contradicts() && e.All.missed()*2 > e.All.Checked:
		return describeLandings(e.All, "sampled functions")
	case e.Bundle.contradicts():
		return fmt.Sprintf("the script beside it has a function at %d of the %d sampled places",
			e.Bundle.Passed, e.Bundle.Checked)
	}
	return ""
}

func describeLandings(t Tally, which string) string {
	return fmt.Sprintf("%d of %d %s land on a function in its sources", t.Passed, t.Checked, which)
}

// Telling returns the tally that says the most about the map.
func (e Evidence) Telling() Tally {
	switch {
	case e.Tail.Checked > 0 && !e.Own.contradicts():
		return e.Tail
	case e.Own.Checked > 0 && (e.Own.contradicts() || !e.Contradicts()):
		return e.Own
	case e.All.Checked > 0:
		return e.All
	}
	return e.Bundle
}

// support says what speaks for a map that is not contradicted.
func (e Evidence) support() string {
	switch {
	case e.Own.Checked > 0:
		return describeLandings(e.Own, ownFunctions)
	case e.All.Checked > 0:
		return describeLandings(e.All, "sampled functions")
	case e.Bundle.Checked > 0:
		return "the script beside it has functions at the sampled places"
	}
	return "nothing speaks against it, but no sampled function could be checked"
}

// landing says whether one of the app's own functions was found in the sources.
type landing struct {
	start  sourcemap.Position
	landed bool
}

// missingTail returns the longest end of a script in which three quarters of the functions miss, or the zero Tally.
func missingTail(landings []landing) Tally {
	slices.SortFunc(landings, func(a, b landing) int { return b.start.Compare(a.start) })
	var tail, longest Tally
	for _, l := range landings {
		tail.add(l.landed)
		if !l.landed && tail.missed() >= fewestMisses && tail.missed()*4 >= tail.Checked*3 {
			longest = tail
		}
	}
	return longest
}

// checkBundle counts the script's functions that start where one can in a generated text.
func checkBundle(p *model.Profile, script *Script, text string) Tally {
	index := jstext.NewIndex(text)
	var tally Tally
	for _, id := range script.Funcs {
		start, ok := script.startOf(&p.Funcs[id])
		if !ok {
			continue
		}
		offset, inText := index.Offset(start.Line, start.Column)
		tally.add(inText && jstext.StartsFunction(text[offset:]))
	}
	return tally
}

// Fits reports whether a text can be that of the script that ran.
func (s *Script) Fits(p *model.Profile, text string) bool {
	return !checkBundle(p, s, text).contradicts()
}

// isDependency reports whether a source is someone else's by its path.
func isDependency(address string) bool {
	return strings.Contains("/"+address, "/node_modules/")
}
