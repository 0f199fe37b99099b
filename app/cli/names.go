package cli

import (
	"bufio"
	"strconv"

	"github.com/spf13/cobra"

	"tokay/model/analysis"
)

// namesFlag chooses between full and short names for native functions.
type namesFlag struct {
	choice *choice // nil for a command without the flag
	// ordinals numbers the functions that a table has printed. counts holds the last number of each short name.
	ordinals map[nameInLibrary]int
	counts   map[nameInLibrary]int
}

type nameInLibrary struct{ name, library string }

func (f *namesFlag) register(cmd *cobra.Command) {
	f.choice = &choice{words: []string{"full", "short"}, index: notChosen}
	cmd.Flags().Var(f.choice, "names",
		"full, or short without template arguments and parameters; unless given, only tables are short")
}

func (f *namesFlag) is(word string) bool { return f.choice != nil && f.choice.String() == word }

// inData returns a function's name for JSON and CSV.
func (f *namesFlag) inData(fn *analysis.Function) string {
	if f.is("short") {
		return fn.DisplayName()
	}
	return fn.Name
}

// inText returns a function's name for people. If it would read like an earlier function of its library,
// a number follows it.
func (f *namesFlag) inText(fn *analysis.Function) string {
	if f.is("full") {
		return fn.Name
	}
	if f.ordinals == nil {
		f.ordinals = map[nameInLibrary]int{}
		f.counts = map[nameInLibrary]int{}
	}
	short := nameInLibrary{fn.DisplayName(), fn.Library}
	full := nameInLibrary{fn.Name, fn.Library}
	if f.ordinals[full] == 0 {
		f.counts[short]++
		f.ordinals[full] = f.counts[short]
	}
	if f.ordinals[full] == 1 {
		return short.name
	}
	return short.name + " #" + strconv.Itoa(f.ordinals[full])
}

// inTable returns a function's name for a table that is printed in a style.
func (f *namesFlag) inTable(fn *analysis.Function, style styleFlags) string {
	if style.csv || style.json {
		return f.inData(fn)
	}
	return f.inText(fn)
}

// writeNote explains the numbers that inText has given, if there were any.
func (f *namesFlag) writeNote(w *bufio.Writer) {
	if len(f.ordinals) > len(f.counts) {
		writeFootnotes(w, "# marks another overload or instance of a template. --names full spells them out.")
	}
}

// withNote adds writeNote to the text of some results.
func (f *namesFlag) withNote(r results) results {
	writeText := r.text
	r.text = func(w *bufio.Writer) {
		writeText(w)
		f.writeNote(w)
	}
	return r
}
