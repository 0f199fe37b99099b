package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/model/analysis"
	"tokay/model/export"
)

// exportFlags say what to write, and where.
type exportFlags struct {
	profileFlags
	out      string
	format   *choice
	color    *choice
	invert   bool
	removals removalFlags
	names    namesFlag
}

func newSymbolicateCommand() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:   "symbolicate PROFILE... -o OUT",
		Short: "Write profiles with their names, for the Firefox Profiler or another tool",
		Long: `Write profiles with their names, for the Firefox Profiler or another tool.

An OUT that ends in .gz is compressed, and - is standard output. With several profiles, a
folder or a zip of them, OUT is a folder in which they keep their relative paths, and each
library is read once for all. A failed export leaves an existing file as it was, and no
input is replaced, except that one whole profile may be named in place.

` + describeFormats(),
		Example: `  tokay symbolicate profile.json --symbols obj/dist/bin -o named.json.gz
  tokay symbolicate profile.json --thread GeckoMain --remove-all -o shared.json
  tokay symbolicate profile.json --format svg -o flame.svg
  tokay symbolicate profile_tp5.zip --symbols crashreporter-symbols.zip -o named/`,
		Args: wantArgs(1, unlimited),
		RunE: flags.run,
	}
	formats := formatNames(func(export.FormatInfo) bool { return true })
	cmd.Flags().StringVarP(&flags.out, "output", "o", "", "write to the file or folder `OUT`")
	flags.format = addChoice(cmd.Flags(), "format", "what to write", formats...)
	cmd.Flags().BoolVar(&flags.invert, "invert", false,
		"for "+invertingFormats()+": start from where the time was spent")
	// The words are in the order of the constants.
	flags.color = addChoice(cmd.Flags(), "color", "for svg: what the colours stand for", "auto", "category", "library")
	flags.names.register(cmd)
	addSection(cmd, "Before sharing", flags.removals.register)
	flags.register(cmd)
	return cmd
}

// describeFormats lists the formats for the command's help.
func describeFormats() string {
	text := "Formats:"
	for _, info := range export.FormatInfos() {
		text += fmt.Sprintf("\n  %-12s%s", info.Format, info.Description)
	}
	return text
}

func formatNames(wanted func(export.FormatInfo) bool) []string {
	var names []string
	for _, info := range export.FormatInfos() {
		if wanted(info) {
			names = append(names, string(info.Format))
		}
	}
	return names
}

func invertingFormats() string {
	return strings.Join(formatNames(func(info export.FormatInfo) bool { return info.Inverts }), " and ")
}

func (f *exportFlags) run(cmd *cobra.Command, args []string) error {
	if f.out == "" {
		return usageErrorf("say where to write with -o OUT")
	}
	format := f.chosenFormat().Info()
	if f.reshapes() && !format.HoldsTree {
		return usageErrorf("the %s format keeps whole stacks, so of the filters only --thread and --range apply; "+
			"the other formats take the rest", format.Format)
	}
	if f.names.is("short") && !format.HoldsTree {
		return usageErrorf("the %s format keeps full names; the formats that hold a tree take --names short", format.Format)
	}
	if cmd.Flags().Changed("color") && format.Format != export.SVG {
		return usageErrorf("only the svg format has colours")
	}
	if f.invert && !format.Inverts {
		return usageErrorf("only the %s formats can be inverted", invertingFormats())
	}
	f.symbols.options.KeepStream = format.NeedsSource
	if len(args) > 1 || f.wantsFolder(app.ParseInput(args[0], cmd.InOrStdin())) {
		return f.runBatch(cmd, args)
	}
	f.warnOfExtension(cmd)
	return f.profileFlags.run(cmd, args[0], func(o *opened) error {
		options := f.optionsFor(o.query)
		if f.out == "-" {
			return o.document.ExportTo(cmd.Context(), cmd.OutOrStdout(), options)
		}
		bar := newProgress(cmd.ErrOrStderr())
		defer bar.stop()
		options.Progress = func(done float64) { bar.set("Writing "+f.out, int64(done*1000), 1000) }
		return interruptibly(cmd, errExportInterrupted, func(ctx context.Context) error {
			return o.document.Export(ctx, f.out, options)
		})
	})
}

// warnOfExtension tells a user who expects OUT's name to choose the format that it does not.
func (f *exportFlags) warnOfExtension(cmd *cobra.Command) {
	if cmd.Flags().Changed("format") {
		return
	}
	name := strings.TrimSuffix(strings.ToLower(f.out), ".gz")
	for _, format := range export.Formats() {
		extension := format.Extension()
		if extension != export.Processed.Extension() && strings.HasSuffix(name, extension) {
			warnf(cmd, "%s will hold a processed profile; did you mean --format %s?", f.out, format)
		}
	}
}

// wantsFolder decides for a single argument. A zip with one profile is that profile, unless
// OUT does not look like a file.
func (f *exportFlags) wantsFolder(input app.Input) bool {
	if isDir(input.Path) || isDir(f.out) || os.IsPathSeparator(f.out[len(f.out)-1]) {
		return true
	}
	if input.Member != "" {
		return app.HoldsRuns(input)
	}
	members, _ := app.ZipProfiles(input.Path) // any other file has none
	return len(members) > 1 || (len(members) == 1 && f.out != "-" && filepath.Ext(f.out) == "")
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (f *exportFlags) chosenFormat() export.Format { return export.Format(f.format.String()) }

func (f *exportFlags) optionsFor(query analysis.Query) export.Options {
	return export.Options{
		Format: f.chosenFormat(), Threads: query.Threads, Range: query.Range,
		Remove: f.removals.chosen(), Filters: query, Inverted: f.invert, ShortNames: f.names.is("short"),
		ColorBy: analysis.ColorBy(f.color.index),
	}
}
