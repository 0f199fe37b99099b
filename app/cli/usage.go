package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const unlimited = math.MaxInt

// wantArgs is cobra.RangeArgs with a message that shows the command's shape.
func wantArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// rewordFlagError spares the user the name of the Go function that could not parse a number.
func rewordFlagError(_ *cobra.Command, err error) error {
	var cause *strconv.NumError
	if !errors.As(err, &cause) {
		return err
	}
	want := map[string]string{"ParseUint": "a whole number, 0 or more", "ParseBool": "true or false"}[cause.Func]
	return errors.New(strings.Replace(err.Error(), cause.Error(), "want "+cmp.Or(want, "a number"), 1))
}

// choice is a flag that takes one of a few words.
type choice struct {
	words []string
	index int
}

// notChosen is the index of a choice that has no default and was not given.
const notChosen = -1

// addChoice registers a choice whose default is its first word.
func addChoice(flags *pflag.FlagSet, name, usage string, words ...string) *choice {
	c := &choice{words: words}
	flags.Var(c, name, usage+": "+strings.Join(words, ", "))
	return c
}

// completeChoices tells the shell's completion the words of each of a command's choices.
func completeChoices(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if c, ok := flag.Value.(*choice); ok {
			// This fails only for a flag that does not exist.
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp))
		}
	})
}

func (c *choice) Type() string { return "WORD" }

func (c *choice) String() string {
	if c.index == notChosen {
		return ""
	}
	return c.words[c.index]
}

func (c *choice) Set(word string) error {
	index := slices.Index(c.words, word)
	if index < 0 {
		return fmt.Errorf("want one of %s", strings.Join(c.words, ", "))
	}
	c.index = index
	return nil
}

const sectionKey = "section"

// addSection registers flags that --help lists under a title of their own.
func addSection(cmd *cobra.Command, title string, register func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet(title, pflag.ContinueOnError)
	flags.SortFlags = false
	register(flags)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{sectionKey: {title}} })
	cmd.Flags().SortFlags = false
	cmd.Flags().AddFlagSet(flags)
}

// flagSections lists a command's own flags, and then each section's.
func flagSections(cmd *cobra.Command) string {
	titles := []string{"Flags"}
	sections := map[string]*pflag.FlagSet{}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		title := append(flag.Annotations[sectionKey], titles[0])[0]
		if sections[title] == nil {
			sections[title] = &pflag.FlagSet{}
			titles = append(titles, title)
		}
		sections[title].AddFlag(flag)
	})
	var text strings.Builder
	for i, title := range titles {
		if sections[title] != nil && slices.Index(titles, title) == i {
			fmt.Fprintf(&text, "\n%s:\n%s", title, sections[title].FlagUsagesWrapped(100))
		}
	}
	return text.String()
}

func printUsage(cmd *cobra.Command) error {
	var text strings.Builder
	fmt.Fprintf(&text, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&text, "  %s COMMAND\n\nCommands:\n", cmd.CommandPath())
		for _, child := range cmd.Commands() {
			if child.IsAvailableCommand() {
				fmt.Fprintf(&text, "  %-*s  %s\n", child.NamePadding(), child.Name(), child.Short)
			}
		}
	}
	if cmd.HasExample() {
		fmt.Fprintf(&text, "\nExamples:\n%s\n", cmd.Example)
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), text.String(), flagSections(cmd))
	return err
}
