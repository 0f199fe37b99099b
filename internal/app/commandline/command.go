package commandline

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"slices"
	"strings"

	"tokay/app"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
)

// Command is what prints a view.
type Command struct {
	// Words are the command's name and its flags, for app.Document.Command.
	Words []string
	// Caveat says why the command prints other rows than the view has. It is empty if the rows are the same.
	Caveat string
}

// ErrNoCommand means that no command prints a view.
var ErrNoCommand = errors.New("no command prints this view")

// usualDecimals gives times to a microsecond, and finestDecimals is for a range that then takes in another sample.
const (
	usualDecimals  = 3
	finestDecimals = 9
)

// For returns the command that prints a state's view under a snapshot's names. For a view of samples, it works
// out the rows that the command would print and compares them with the view's, so call it from a worker.
func For(ctx context.Context, snapshot *app.Snapshot, state viewstate.State) (Command, error) {
	profile := snapshot.Profile
	query := state.Query()
	switch state.View {
	case viewstate.CallTree, "stack-chart":
		return forSamples(ctx, snapshot.Analyzer, state, "tree")
	case viewstate.Inverted:
		return forSamples(ctx, snapshot.Analyzer, state, "tree", "--invert")
	case "flame-graph":
		if state.Option("flame-graph.inverted") != "" {
			return forSamples(ctx, snapshot.Analyzer, state, "tree", "--invert")
		}
		return forSamples(ctx, snapshot.Analyzer, state, "tree")
	case viewstate.Functions:
		return forSamples(ctx, snapshot.Analyzer, state, "functions")
	case viewstate.Libraries:
		return forLibraries(ctx, snapshot.Analyzer, state)
	case viewstate.Markers:
		return forMarkers(profile, state), nil
	case viewstate.Network:
		if state.Option("network.allProcesses") != "" {
			query.Threads = nil
		}
		if state.Option(viewstate.PageLoads) != "" {
			return searching("pageload", profile, query, ""), nil
		}
		return searching("network", profile, query, state.Option(viewstate.RequestSearch)), nil
	case "health":
		return searching("health", profile, analysis.Query{Range: query.Range}, ""), nil
	case "info", "findings":
		return Command{Words: []string{string(state.View)}}, nil
	}
	return Command{}, ErrNoCommand
}

// Line returns the whole line for a document, quoted for this system's shell.
func (c Command) Line(doc *app.Document) (string, error) {
	if !doc.HasFile() {
		return "", errors.New("a command needs the profile's file, and this profile has none: export it first")
	}
	line := doc.Command(c.Words...)
	if !isTypeable(line) {
		return "", errors.New("the command would hold a control character, which is not safe to paste into a terminal")
	}
	return line, nil
}

// searching returns a command that heeds only threads, a range, a tab and a search of its own.
func searching(name string, profile *model.Profile, query analysis.Query, search string) Command {
	words := append([]string{name}, ScopeFlags(profile, query.Threads, query.Range, usualDecimals)...)
	tabFlags, _ := FilterFlags(profile, analysis.Query{Tab: query.Tab})
	words = append(words, tabFlags...)
	if search != "" {
		words = append(words, "--search", search)
	}
	return Command{Words: words}
}

func forMarkers(profile *model.Profile, state viewstate.State) Command {
	if state.Option("markers.layout") == "log" {
		return forLogs(profile, state)
	}
	command := searching("markers", profile, state.Query(), state.Option("markers.search"))
	if state.Option("markers.layout") == "table" && state.Option("markers.grouped") != "" {
		command.Words = append(command.Words, "--group", cmp.Or(state.Option("markers.groupField"), "name"))
	}
	return command
}

// forLogs names no thread, because the window lists the messages of all.
func forLogs(profile *model.Profile, state viewstate.State) Command {
	command := searching("logs", profile, analysis.Query{Range: state.Query().Range}, state.Option("markers.search"))
	if state.Option(viewstate.LogModule) != "" {
		command.Words = append(command.Words, "--module="+state.Option(viewstate.LogModule))
	}
	if state.Option(viewstate.LogLevel) != "" {
		command.Words = append(command.Words, "--level="+state.Option(viewstate.LogLevel))
	}
	return command
}

// forLibraries leaves out the two filters that the Libraries view ignores.
func forLibraries(ctx context.Context, analyzer *analysis.Analyzer, state viewstate.State) (Command, error) {
	state.Filters.Implementation = analysis.AllFrames
	isOfLibrary := func(step viewstate.Step) bool { return step.Library != nil }
	state.Steps = slices.DeleteFunc(slices.Clone(state.Steps), isOfLibrary)
	return forSamples(ctx, analyzer, state, "libs", "--scripts")
}

// forSamples returns a command that takes every filter and transform.
func forSamples(
	ctx context.Context, analyzer *analysis.Analyzer, state viewstate.State, start ...string,
) (Command, error) {
	profile := analyzer.Profile()
	query := state.Query()
	wanted, err := digestRows(ctx, analyzer, query)
	if err != nil {
		return Command{}, err
	}
	filterFlags, spelled := FilterFlags(profile, query)
	spelled.Threads = query.Threads
	steps, err := spellSteps(ctx, analyzer, state)
	if err != nil {
		return Command{}, err
	}
	spelled.Transforms = steps.transforms

	// An ordinary range is tried first, and is also what remains if neither gives the view's rows.
	commands := []Command{}
	for _, decimals := range []int{usualDecimals, finestDecimals} {
		scopeFlags := ScopeFlags(profile, query.Threads, steps.span, decimals)
		command := Command{Words: slices.Concat(start, scopeFlags, filterFlags, steps.flags)}
		if steps.span != viewstate.NoRange {
			times := relativeRange(profile, steps.span, decimals)
			spelled.Range = analysis.Range{Start: profile.Meta.Start + times.Start, End: profile.Meta.Start + times.End}
		}
		printed, err := digestRows(ctx, analyzer, spelled)
		if err != nil && !errors.Is(err, analysis.ErrNoMatch) {
			return Command{}, err
		}
		if err == nil && printed == wanted {
			return command, nil
		}
		commands = append(commands, command)
	}
	commands[0].Caveat = caveatFor(steps.withoutFlag)
	return commands[0], nil
}

func caveatFor(withoutFlag []string) string {
	const start = "Its rows differ from the view's, because "
	if len(withoutFlag) == 0 {
		return start + "the flags cannot say exactly what was picked in the window."
	}
	return start + "no flag stands for “" + strings.Join(withoutFlag, "” or “") + "”."
}

// digestRows returns a hash of a query's call tree, with each node's function, depth and weight.
func digestRows(ctx context.Context, analyzer *analysis.Analyzer, query analysis.Query) (uint64, error) {
	view, err := analyzer.View(ctx, query)
	if err != nil {
		return 0, err
	}
	type row struct {
		name   string
		depth  int
		weight float64
	}
	// The rows are summed, so that their order does not count.
	var sum uint64
	err = view.Walk(ctx, false, func(node analysis.Node) error {
		sum += maphash.Comparable(seed, row{node.Function.Name, node.Depth, node.Total})
		return nil
	})
	return sum, err
}

var seed = maphash.MakeSeed()
