package cli

import (
	"errors"
	"fmt"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/workspace"
	"tokay/internal/symbolicate/scripts"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/gecko"
	"tokay/symbolicate"
)

// profileFlags are shared by the commands that read a profile.
type profileFlags struct {
	queryFlags
	symbols symbolFlags
}

func (f *profileFlags) register(cmd *cobra.Command) {
	addSection(cmd, "Symbols", f.symbols.register)
	f.queryFlags.register(cmd)
}

// opened is a profile with its names, and what the flags ask of it.
type opened struct {
	*app.Snapshot
	document *app.Document
	query    analysis.Query
}

// run opens and symbolicates a profile for a command, which prints its results even if
// --strict then fails it.
func (f *profileFlags) run(cmd *cobra.Command, argument string, command func(*opened) error) error {
	document, err := f.symbols.open(cmd, app.ParseInput(argument, cmd.InOrStdin()))
	if err != nil {
		return err
	}
	defer document.Close()
	if err := f.symbols.checkNames(document.Profile); err != nil {
		return err
	}
	profile, err := f.prepare(cmd, document)
	if err != nil {
		return err
	}
	f.symbols.offerDownloads(cmd, profile.Snapshot)
	if err := command(profile); err != nil {
		return err
	}
	return f.symbols.judge(cmd, profile.outcomes())
}

// skipNames saves the symbolication for a command that prints no function's name.
func (f *profileFlags) skipNames() {
	f.symbols.options.NoSymbols = f.symbols.options.NoSymbols || !f.symbols.strict
}

// open reads a profile, or the only profile of a workspace.
func (f *symbolFlags) open(cmd *cobra.Command, input app.Input) (*app.Document, error) {
	if workspace.IsNamed(input.Path) {
		return f.openOnlyProfile(cmd, input.Path)
	}
	return f.openProfile(cmd, input)
}

func (f *symbolFlags) openProfile(cmd *cobra.Command, input app.Input) (*app.Document, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	options := f.options
	bar := newProgress(cmd.ErrOrStderr())
	if bar != nil {
		label := "Reading " + input.Name()
		options.Progress = func(done, total int64) { bar.set(label, done, total) }
	}
	document, err := app.Open(cmd.Context(), input, options)
	bar.stop()
	if errors.Is(err, syscall.EISDIR) {
		return nil, fmt.Errorf("%w; name one profile in it", err)
	}
	if err != nil {
		return nil, f.withNextStep(input, err)
	}
	for _, warning := range document.Profile.Warnings {
		warnf(cmd, "%s: %s", input, warning)
	}
	return document, nil
}

func (f *symbolFlags) withNextStep(input app.Input, err error) error {
	var archive *gecko.ArchiveError
	switch {
	case errors.Is(err, gecko.ErrCutOff) && !f.options.Salvage:
		return fmt.Errorf("%w; --salvage opens what is complete of it", err)
	case errors.As(err, &archive) && input.Path != "":
		return fmt.Errorf("%w; name one, as in '%s'", err, app.Input{Path: input.Path, Member: archive.Names[0]})
	case input.Member == "" && exists(input.Path) && scripts.IsMap(input.Path):
		cause := errors.New("it is a source map and not a profile; give it with --symbols")
		return &app.FileError{Name: input.String(), Err: cause}
	}
	return err
}

// prepare resolves the query, and then waits for the names.
func (f *queryFlags) prepare(cmd *cobra.Command, document *app.Document) (*opened, error) {
	query, err := f.resolve(cmd.Context(), document.Profile, document.Markers)
	if err != nil {
		return nil, err
	}
	snapshot, err := awaitNames(cmd, document)
	if err != nil {
		return nil, err
	}
	warnOfScripts(cmd, snapshot)
	profile := &opened{snapshot, document, query}
	err = profile.checkExpressions(cmd.Context(), query.Search, f.during)
	if err != nil {
		return nil, err
	}
	if query.During != nil && len(query.During) == 0 {
		warnf(cmd, "no marker that lasts some time matches %q", f.during)
	}
	return profile, nil
}

func awaitNames(cmd *cobra.Command, document *app.Document) (*app.Snapshot, error) {
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.stop()
	var onChange func()
	if bar != nil {
		onChange = func() { showSymbolication(bar, document.Snapshot()) }
	}
	if err := document.Start(onChange); err != nil {
		return nil, err
	}
	return document.Wait(cmd.Context())
}

func showSymbolication(bar *progress, snapshot *app.Snapshot) {
	for id, library := range snapshot.Libraries {
		if work := library.Progress; work.Stage == symbolicate.Downloading {
			label := fmt.Sprintf("Downloading %s from %s", snapshot.Profile.Libs[id].Name, work.Host)
			bar.set(label, work.Done, work.Total)
			return
		}
	}
	bar.set("Symbolicating", int64(snapshot.Done), int64(snapshot.Total))
}

// view warns if it is empty, because a comparison with nothing would pass --fail-above unnoticed.
func (o *opened) view(cmd *cobra.Command) (*analysis.View, error) {
	o.warnOfOmittedThreads(cmd)
	view, err := o.Analyzer.View(cmd.Context(), o.query)
	if err != nil || !view.Empty() {
		return view, err
	}
	hasSamples := func(thread model.Thread) bool { return len(thread.Samples.Stack) > 0 }
	hasMarkers := func(thread model.Thread) bool { return thread.Markers.Len() > 0 }
	if !slices.ContainsFunc(o.Profile.Threads, hasSamples) && slices.ContainsFunc(o.Profile.Threads, hasMarkers) {
		warnf(cmd, "%s: the profile holds no samples; 'tokay markers' lists its events", o.document.Input)
		return view, nil
	}
	lost, err := report.SearchLostToTransforms(cmd.Context(), o.Analyzer, o.query)
	if err != nil {
		return nil, err
	}
	cause := ""
	if lost {
		cause = fmt.Sprintf(", because transforms such as --focus are applied before --search, "+
			"and they leave no frame that matches %q", o.query.Search)
	}
	warnf(cmd, "%s: no sample matches the chosen threads, range and filters%s", o.document.Input, cause)
	return view, nil
}

// warnOfOmittedThreads is for a command that adds up threads, which must have one unit.
func (o *opened) warnOfOmittedThreads(cmd *cobra.Command) {
	var omitted []string
	for _, index := range o.Analyzer.OmittedThreads(o.query) {
		thread := &o.Profile.Threads[index]
		omitted = append(omitted, fmt.Sprintf("%d (%s, in %s)", index, thread.Name, o.query.Source.Of(thread).Unit))
	}
	if len(omitted) > 0 {
		warnf(cmd, "%s: threads that are weighed in another unit are left out: %s; --thread shows them",
			o.document.Input, report.SomeOf(omitted))
	}
}

func (o *opened) outcomes() []app.Outcome {
	outcomes := make([]app.Outcome, len(o.Libraries))
	for id, library := range o.Libraries {
		outcomes[id] = app.Outcome{Lib: &o.Profile.Libs[id], Result: library.Result}
	}
	return outcomes
}

// judge says on standard error which names are absent or not to be trusted, and applies --strict.
func (f *symbolFlags) judge(cmd *cobra.Command, outcomes []app.Outcome) error {
	var unnamed []string
	said := map[string]bool{}
	for _, outcome := range outcomes {
		lib, result := outcome.Lib, outcome.Result
		key := lib.ID + lib.Name + string(result.Status)
		switch {
		case said[key]:
		case result.Status.NeedsAttention():
			unnamed = append(unnamed, fmt.Sprintf("%s (%s)", lib.Name, result.Status))
		case result.Status == symbolicate.Forced:
			warnf(cmd, "%s: its names are forced from %s, and may be wrong", lib.Name, result.File)
		}
		said[key] = true
	}
	if cmd.Name() != "libs" { // its results hold them
		warnOfProblems(cmd, outcomes)
	}
	if len(unnamed) == 0 {
		return nil
	}
	libraries := counted(len(unnamed), "sampled library", "sampled libraries")
	err := fmt.Errorf("no symbols for %s: %s", libraries, report.SomeOf(unnamed))
	if f.strict {
		return exitError{err, exitStrict}
	}
	if !f.options.NoSymbols && cmd.Name() != "libs" {
		warnf(cmd, "%v; 'tokay libs' says why", err)
	}
	return nil
}

// warnOfProblems says each problem once, although a folder's is that of every library.
func warnOfProblems(cmd *cobra.Command, outcomes []app.Outcome) {
	said := map[string]bool{}
	for _, outcome := range outcomes {
		for _, problem := range outcome.Result.Problems {
			if !said[problem] {
				warnf(cmd, "%s: %s", outcome.Lib.Name, problem)
			}
			said[problem] = true
		}
	}
}
