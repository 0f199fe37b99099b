package findings

import (
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"tokay/internal/app/commandline"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
)

// evidence says how the window and the command line show what a finding rests on.
type evidence struct {
	state   viewstate.State
	command command
	// url is the resource to change, for a finding that has no function.
	url string
}

// command is one of tokay's commands, without its profile.
type command struct {
	name  string
	flags []string
}

// Command returns the line that prints the finding's evidence, quoted for a POSIX shell. profile is the argument
// that opens the profile, and flags are those that give it the same names, such as "--symbols" and a folder.
func (f *Finding) Command(profile string, flags ...string) string {
	if len(profile) > 1 && profile[0] == '-' {
		profile = "./" + profile
	}
	start := []string{"tokay", f.evidenceCommand.name, profile}
	return shellescape.QuoteCommand(slices.Concat(start, f.evidenceCommand.flags, flags))
}

// scoped returns evidence that has only the cause's thread and range, with flags to follow them.
func (c *cause) scoped(view viewstate.ViewID, name string, flags ...string) evidence {
	span := hull(c.spans)
	if c.thread.profile.Meta.NoTimes {
		span = viewstate.NoRange
	}
	state := viewstate.New(c.thread.id)
	state.View = view
	state.Mark(span)

	const decimals = 0
	scope := commandline.ScopeFlags(c.thread.profile, state.Filters.Threads, span, decimals)
	return evidence{state: state, command: command{name: name, flags: append(scope, flags...)}}
}

// plainName matches the names that mean nothing to any shell. No other text of a profile gets into a command.
var plainName = regexp.MustCompile(`^[\pL_][\pL\pN_.:/]*$`)

// inTree shows the samples of the cause's spans with the culprit selected. label is the breadcrumb for the spans.
// The command keeps the samples in the markers that a search finds or, without one, those under the culprit.
func (c *cause) inTree(label, markerSearch string) evidence {
	t := c.thread
	var function *analysis.Function
	if c.culprit.known() {
		function = t.stacks.functions.At(c.culprit.function)
	}
	isScript := function != nil && function.Kind == model.Script
	isUnnamed := function != nil && function.Unnamed()
	filters := analysis.Query{FoldUnnamed: !isScript && !isUnnamed}
	if isScript {
		filters.Implementation = analysis.JSFrames
	}
	flags, _ := commandline.FilterFlags(t.profile, filters)
	flags = append(flags, "--min", "3")
	switch {
	case markerSearch != "":
		flags = append(flags, "--during", markerSearch)
	case function != nil && plainName.MatchString(function.DisplayName()):
		flags = append(flags, "--search", function.DisplayName())
	}

	e := c.scoped(viewstate.CallTree, "tree", flags...)
	e.state.Filters.FoldUnnamed = !isUnnamed
	e.state.Filters.Implementation = filters.Implementation
	if len(c.spans) > 1 && !t.profile.Meta.NoTimes {
		e.state.Push(viewstate.Step{Label: label, During: c.spans})
	}
	sampled := c.sampledCulprit()
	if sampled.known() {
		e.state.Selection = viewstate.Picked(analysis.AnchorAt(sampled.stack, sampled.inline, sampled.leaf))
	}
	return e
}

// inTreeOrMarkers is inTree, unless the thread has no samples to show.
func (c *cause) inTreeOrMarkers(label, markerSearch string) evidence {
	if len(c.thread.Samples.Time) == 0 {
		return c.inMarkers(markerSearch)
	}
	return c.inTree(label, markerSearch)
}

// onlyRunning and onlyWaiting narrow a tree to the part of the time that its finding counts.
func (e evidence) onlyRunning() evidence { return e.withCPU(analysis.Running, "on") }
func (e evidence) onlyWaiting() evidence { return e.withCPU(analysis.Waiting, "off") }

func (e evidence) withCPU(state analysis.CPUState, word string) evidence {
	e.state.Filters.CPU = state
	e.command.flags = append(e.command.flags, "--cpu", word)
	return e
}

// inMarkers shows the table of the markers that a search finds. The flags are for the command.
func (c *cause) inMarkers(search string, flags ...string) evidence {
	e := c.scoped(viewstate.Markers, "markers", slices.Concat([]string{"--search", search}, flags)...)
	e.state.SetOption("markers.layout", "table")
	e.state.SetOption("markers.search", search)
	return e
}

// inNetwork shows the requests of the cause's range. The cause's detail is the URL of the one to blame.
func (c *cause) inNetwork() evidence {
	e := c.scoped(viewstate.Network, "network")
	e.url = c.detail
	return e
}

// nameSearch returns the search for markers of some names.
func nameSearch(names ...string) string {
	return "name:" + strings.Join(names, ",name:")
}
