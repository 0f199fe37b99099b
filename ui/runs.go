package ui

import (
	"context"

	"tokay/app"
	"tokay/internal/app/series"
	"tokay/ui/internal/command"
	"tokay/ui/internal/compare"
	"tokay/ui/internal/filedialog"
)

// compareRunsCommand asks for two folders or zips. A system's dialog picks either files or folders.
func (w *Window) compareRunsCommand() command.Command {
	return command.Command{Label: "Compare Runs", Submenu: []command.Command{
		{Label: "Two Folders of Runs…", Run: func() { w.askForRuns(filedialog.Folder) }},
		{Label: "Two Zips of Runs…", Run: func() { w.askForRuns(filedialog.File) }},
	}}
}

func (w *Window) exportRunsCommand() command.Command {
	return command.Command{
		Label:   "Export Comparison",
		When:    w.showsRuns,
		Submenu: command.Bind(w.currentPage, compare.RunExportCommands()...),
	}
}

func (w *Window) showsRuns() bool {
	_, isRuns := w.shell.Current().(*compare.RunsPage)
	return isRuns
}

func (w *Window) askForRuns(kind filedialog.Kind) {
	scope := w.shell.Scope
	scope.AskPath(kind, "Choose the Runs from Before the Change", "", func(before string) {
		scope.AskPath(kind, "Choose the Runs from After the Change", "", func(after string) {
			w.compareRuns(app.Input{Path: before}, app.Input{Path: after}, "")
		})
	})
}

// OpenAll opens what a command line names. Two folders or zips of runs are compared in the order given,
// as by "tokay diff". Call it on the UI goroutine.
func (w *Window) OpenAll(inputs []app.Input) {
	openEach := func() {
		for _, input := range inputs {
			w.open(opening{input: input, event: w.startEvent})
		}
	}
	if len(inputs) != 2 {
		openEach()
		return
	}
	w.shell.Scope.Task("Opening").Start(func(context.Context) (func(), error) {
		_, _, areRuns := series.AsSides([]string{inputs[0].String(), inputs[1].String()})
		if !areRuns {
			return openEach, nil
		}
		return func() { w.compareRuns(inputs[0], inputs[1], w.startEvent) }, nil
	})
}

// compareRuns compares two sets of runs by one of their events, or by the usual one if event is empty.
func (w *Window) compareRuns(before, after app.Input, event string) {
	options := w.options
	options.Event = event
	compare.OpenRuns(w.shell, before, after, options)
}
