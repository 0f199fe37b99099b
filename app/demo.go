package app

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"tokay/assets"
	"tokay/model"
	"tokay/symbolicate"
)

// The demo looks the same on every machine. It carries its own source, ignores the saved folders and fixes,
// and looks for symbols only where the user has pointed it.

// addDemoSources gives the demo's scripts their text. Nothing else may have the profile yet.
func addDemoSources(profile *model.Profile) {
	added := map[model.SourceKey]bool{}
	for _, fn := range profile.Funcs {
		key := model.SourceKeyOf(fn.SourceID, fn.File)
		name, isOfPage := strings.CutPrefix(fn.File, assets.DemoOrigin)
		if !isOfPage || added[key] {
			continue
		}
		added[key] = true
		text, err := fs.ReadFile(assets.DemoPage, name)
		if err == nil {
			source := model.Source{ID: fn.SourceID, File: fn.File, Content: string(text)}
			profile.Sources = append(profile.Sources, source)
		}
	}
}

// SupplyDemoSymbols adds the symbols that the demo opens without. It does nothing for another profile.
func (d *Document) SupplyDemoSymbols() {
	if !d.Input.Demo {
		return
	}
	d.change(func() {
		d.hasDemoSymbols = true
		d.restart()
	})
}

// AwaitsDemoSymbols reports whether the document is the demo, and SupplyDemoSymbols has not been called.
func (d *Document) AwaitsDemoSymbols() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.Input.Demo && !d.hasDemoSymbols
}

// workWithDemoSymbols is work with the embedded symbols in a folder. The folder lasts only for the moment
// that the run takes, so that a program which is killed later leaves nothing behind.
func (d *Document) workWithDemoSymbols(
	ctx context.Context, r *run, options symbolicate.Options, fixes []symbolicate.Fix,
) error {
	defer d.demoRuns.Done()
	folder, err := os.MkdirTemp("", "tokay-demo-")
	if err == nil {
		defer os.RemoveAll(folder) // What cannot be removed is left to the system's clean-up.
		err = os.CopyFS(folder, assets.DemoSymbols)
	}
	if err != nil {
		d.change(func() { d.fail(r, &FileError{Name: "the demo's symbols", Err: err}) })
		return nil
	}
	options.Paths = append(slices.Clone(options.Paths), folder)
	return d.work(ctx, r, options, fixes)
}
