package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/model/export"
)

// treePrinter streams a tree, holding no more than the path to the present node.
type treePrinter struct {
	inverted   bool
	depth      uint    // 0 for no limit
	minPercent float64 // of the view's total
	names      namesFlag
}

func newTreeCommand() *cobra.Command {
	var flags profileFlags
	var printer treePrinter
	var format *choice
	cmd := &cobra.Command{
		Use:   "tree PROFILE",
		Short: "Print the call tree",
		Example: `  tokay tree profile.json.gz --thread GeckoMain --no-idle --fold-unnamed --min 1
  tokay tree profile.json.gz --invert --depth 3 --range 1500-2250
  tokay tree profile.json.gz --focus drawChart --merge Array.prototype.forEach
  tokay tree profile.json.gz --format folded > stacks.folded`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if format.String() == "folded" && printer.minPercent != 0 {
				return usageErrorf("--min cannot go with folded stacks, whose weights must add up")
			}
			write := map[string]func(context.Context, *bufio.Writer, *analysis.View) error{
				"text":   printer.writeText,
				"folded": printer.writeFolded,
				"json":   printer.writeJSON,
				"csv":    printer.writeCSV,
			}[format.String()]
			return flags.run(cmd, args[0], func(o *opened) error {
				view, err := o.view(cmd)
				if err != nil {
					return err
				}
				return printTo(cmd, func(w *bufio.Writer) error {
					err := write(cmd.Context(), w, view)
					if err == nil && format.String() == "text" {
						printer.names.writeNote(w)
						o.writeTimeNotes(w, view)
					}
					return err
				})
			})
		},
	}
	cmd.Flags().BoolVar(&printer.inverted, "invert", false, "start from where the time was spent, with callers beneath")
	cmd.Flags().UintVar(&printer.depth, "depth", 0, "print only the first `N` levels")
	cmd.Flags().Float64Var(&printer.minPercent, "min", 0, "leave out nodes with less than `PERCENT` of the total")
	format = addChoice(cmd.Flags(), "format", "how to print it", "text", "folded", "json", "csv")
	printer.names.register(cmd)
	flags.register(cmd)
	return cmd
}

func (p *treePrinter) walk(ctx context.Context, view *analysis.View, visit func(analysis.Node) error) error {
	return view.Walk(ctx, p.inverted, func(node analysis.Node) error {
		if isBelow(view, node, p.minPercent) {
			return analysis.SkipChildren
		}
		if err := visit(node); err != nil || uint(node.Depth+1) != p.depth {
			return err
		}
		return analysis.SkipChildren
	})
}

// isBelow reports whether a node has less than a percentage of the view's time, or of its bytes.
func isBelow(view *analysis.View, node analysis.Node, percentage float64) bool {
	part := node.Total
	whole := view.Total()
	if view.Timed() {
		part = node.TotalMs
		whole = view.TotalMs()
	}
	return math.Abs(part) < math.Abs(whole)*percentage/100
}

// maxIndent is the level from which a number stands for the rest of the indentation, which
// would otherwise make the text grow with the square of the depth.
const maxIndent = 100

func (p *treePrinter) writeText(ctx context.Context, w *bufio.Writer, view *analysis.View) error {
	width := max(len("Total"), len(report.Number(view.Total())))
	msWidth := max(len(totalMsTitle), len(milliseconds(view.TotalMs())))
	figure := func(weight, ms string) string {
		switch {
		case !view.Timed():
			return fmt.Sprintf("%*s", width, weight)
		case weighsMs(view):
			return fmt.Sprintf("%*s", msWidth, ms)
		}
		return fmt.Sprintf("%*s  %*s", width, weight, msWidth, ms)
	}
	fmt.Fprintf(w, "Total %%  %s  %s  Function\n", figure("Total", totalMsTitle), figure("Self", selfMsTitle))
	labels := view.Functions().Labels()
	spaces := strings.Repeat("  ", maxIndent)
	return p.walk(ctx, view, func(node analysis.Node) error {
		indent := spaces[:2*min(node.Depth, maxIndent)]
		notes := ""
		if node.Depth > maxIndent {
			indent += "+" + strconv.Itoa(node.Depth-maxIndent) + " "
		}
		from := origin(labels, node.Function)
		if from != "" {
			notes = "  [" + from + "]"
		}
		if node.Inlined {
			notes += " (inlined)"
		}
		_, err := fmt.Fprintf(w, "%7s  %s  %s  %s%s\n", shareCell(view, node.Total, node.TotalMs),
			figure(report.Number(node.Total), milliseconds(node.TotalMs)),
			figure(report.Number(node.Self), milliseconds(node.SelfMs)),
			indent, export.Printable(p.names.inText(node.Function)+notes))
		return err
	})
}

func (p *treePrinter) writeJSON(ctx context.Context, w *bufio.Writer, view *analysis.View) error {
	line := []byte("[")
	open := 0 // open counts the nodes whose children are still being listed
	err := p.walk(ctx, view, func(node analysis.Node) error {
		if open > node.Depth {
			line = append(append(line, strings.Repeat("]}", open-node.Depth)...), ',')
		}
		open = node.Depth + 1
		line = appendQuoted(append(line, "\n"+`{"name":`...), p.names.inData(node.Function))
		line = appendQuoted(append(line, `,"library":`...), node.Function.Library)
		line = fmt.Appendf(line, `,"self":%s,"total":%s`, report.Exact(node.Self), report.Exact(node.Total))
		if view.Timed() {
			line = fmt.Appendf(line, `,"selfMs":%s,"totalMs":%s`, report.Exact(node.SelfMs), report.Exact(node.TotalMs))
		}
		line = startOf(node.Function).appendTo(line)
		line = fmt.Appendf(line, `,"inlined":%t,"forced":%t,"children":[`, node.Inlined, node.Function.Forced)
		_, err := w.Write(line)
		line = line[:0]
		return err
	})
	if err == nil {
		fmt.Fprintf(w, "%s%s]\n", line, strings.Repeat("]}", open))
	}
	return err
}

func (p *treePrinter) writeCSV(ctx context.Context, w *bufio.Writer, view *analysis.View) error {
	// WriteCSV flushes, and treats a header as any other row, so it is given many rows at a time.
	const rowsPerWrite = 1024
	labels := view.Functions().Labels()
	rows := [][]string{{"Depth", "Total", "Self", "Library", "Function", totalMsTitle, selfMsTitle}}
	err := p.walk(ctx, view, func(node analysis.Node) (err error) {
		if len(rows) == rowsPerWrite {
			rows, err = rows[:0], export.WriteCSV(w, rows[0], rows[1:])
		}
		rows = append(rows, []string{
			strconv.Itoa(node.Depth), report.Exact(node.Total), report.Exact(node.Self),
			origin(labels, node.Function), p.names.inData(node.Function),
			msCell(view, node.TotalMs), msCell(view, node.SelfMs),
		})
		return err
	})
	return cmp.Or(err, export.WriteCSV(w, rows[0], rows[1:]))
}

func (p *treePrinter) writeFolded(ctx context.Context, w *bufio.Writer, view *analysis.View) error {
	write := export.WriteFolded
	if p.names.is("short") {
		write = export.WriteFoldedShort
	}
	return write(ctx, w, view, p.inverted, int(min(p.depth, math.MaxInt32)))
}
