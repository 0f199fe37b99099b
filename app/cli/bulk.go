package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/internal/crash"
	"tokay/model"
	"tokay/model/analysis/marker"
	"tokay/model/export"
	"tokay/symbolicate"
)

func (f *exportFlags) runBatch(cmd *cobra.Command, args []string) error {
	if f.out == "-" || (exists(f.out) && !isDir(f.out)) {
		return usageErrorf("with several profiles OUT is a folder, and %q is not one", f.out)
	}
	if err := f.symbols.check(); err != nil {
		return err
	}
	inputs := make([]app.Input, len(args))
	for i, argument := range args {
		inputs[i] = app.ParseInput(argument, cmd.InOrStdin())
	}
	if err := refuseWorkspaces(inputs); err != nil {
		return err
	}
	f.warnOfExpressions(cmd)
	batch := app.Batch{Jobs: app.PlanBatch(inputs, f.out, f.chosenFormat()), Options: f.symbols.options}

	var used sync.Map // the names of the fixes that fitted some profile
	batch.Export = func(p *model.Profile) (export.Options, error) {
		for _, fix := range batch.Options.Fixes {
			if len(app.FindLibs(p, fix.Library)) > 0 {
				used.Store(fix.Library, true)
			}
		}
		for _, chosen := range batch.Options.Maps {
			if chosen.AppliesTo(p) {
				used.Store(chosen, true)
			}
		}
		query, err := f.resolve(cmd.Context(), p, marker.NewIndex(p))
		return f.optionsFor(query), err
	}
	var outcomes []app.Outcome
	err := interruptibly(cmd, errExportInterrupted, func(ctx context.Context) (err error) {
		bar := newProgress(cmd.ErrOrStderr())
		defer bar.stop()
		batch.Progress = func(stage string, done, total int) {
			bar.set(fmt.Sprintf("%s %d of %d", stage, done, total), int64(done), int64(total))
		}
		outcomes, err = batch.Run(ctx)
		return err
	})
	if err != nil {
		return err
	}
	for _, fix := range batch.Options.Fixes {
		if _, fitted := used.LoadOrStore(fix.Library, true); !fitted {
			warnf(cmd, "no library has the name or ID %q", fix.Library)
		}
	}
	for _, chosen := range batch.Options.Maps {
		if _, fitted := used.LoadOrStore(chosen, true); !fitted {
			warnf(cmd, "no script has the URL or name %q", chosen.Script)
		}
	}
	return f.summarize(cmd, args, batch.Jobs, outcomes)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (f *exportFlags) summarize(cmd *cobra.Command, args []string, jobs []app.Job, outcomes []app.Outcome) error {
	written, failed := 0, 0
	for _, job := range jobs {
		for _, warning := range job.Warnings {
			warnf(cmd, "%s: %s", job.Input, warning)
		}
		bug := crash.Find(job.Err)
		switch {
		case bug != nil:
			printBug(cmd, bug)
			warnf(cmd, "the export of %s was not written", job.Input)
			failed++
		case job.Skipped:
			warnf(cmd, "skipped %v", job.Err)
		case job.Err != nil:
			warnf(cmd, "%v", f.symbols.withNextStep(job.Input, job.Err))
			failed++
		default:
			written++
		}
	}
	if written+failed == 0 {
		return fmt.Errorf("%s: no profile was found", strings.Join(args, ", "))
	}
	strictErr := f.symbols.judge(cmd, outcomes)
	fmt.Fprintln(cmd.OutOrStdout(), export.Printable(fmt.Sprintf("Wrote %d of %s to %s%s.",
		written, counted(written+failed, "profile", "profiles"), f.out, namedLibraries(outcomes))))
	if failed > 0 {
		return fmt.Errorf("%s could not be written", counted(failed, "profile", "profiles"))
	}
	return strictErr
}

func namedLibraries(outcomes []app.Outcome) string {
	all, named := map[string]bool{}, map[string]bool{}
	for _, outcome := range outcomes {
		key := outcome.Lib.ID + outcome.Lib.Name
		all[key] = true
		if status := outcome.Result.Status; !status.NeedsAttention() && status != symbolicate.Unused {
			named[key] = true
		}
	}
	if len(all) == 0 {
		return ""
	}
	libraries := counted(len(all), "sampled library", "sampled libraries")
	return fmt.Sprintf(", with symbols for %d of %s", len(named), libraries)
}
