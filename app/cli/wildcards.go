package cli

import (
	"errors"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"tokay/app"
)

// wildcards can be in no file's name on Windows, so there they always stand for other characters.
const wildcards = "*?"

// expandWildcards makes the commands do what the shells of Windows leave to each program.
func expandWildcards(cmd *cobra.Command) {
	run := cmd.RunE
	// The arguments of record are Firefox's.
	if run != nil && cmd.Name() != "record" {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			paths, err := matchingPaths(args)
			if err != nil {
				return err
			}
			err = cmd.ValidateArgs(paths)
			if err != nil {
				return usageErrorf("the wildcards match too many files; %w", err)
			}
			return run(cmd, paths)
		}
	}
	for _, child := range cmd.Commands() {
		expandWildcards(child)
	}
}

// matchingPaths replaces each argument that has a wildcard with the paths that fit it, in order.
func matchingPaths(args []string) ([]string, error) {
	var paths []string
	for _, argument := range args {
		// The question marks in \\?\C:\, in a URI's query and in the name of a zip's member are no wildcards.
		path := app.ParseInput(argument, nil).Path
		if !strings.ContainsAny(path[len(filepath.VolumeName(path)):], wildcards) {
			paths = append(paths, argument)
			continue
		}
		matches, _ := filepath.Glob(globPattern(path)) // The pattern is well formed.
		if len(matches) == 0 {
			return nil, &app.FileError{Name: argument, Err: errors.New("no file matches")}
		}
		paths = append(paths, matches...)
	}
	return paths, nil
}

// globPattern makes filepath.Glob match as Windows does: in either case, and with brackets as plain characters.
func globPattern(path string) string {
	// The folders that Glob need not search stay as they are, since they may be ".." or a short name.
	volume := len(filepath.VolumeName(path))
	firstSpecial := volume + strings.IndexAny(path[volume:], wildcards+"[")
	folders, _ := filepath.Split(path[:firstSpecial])

	var pattern strings.Builder
	pattern.WriteString(folders)
	for _, letter := range path[len(folders):] {
		lower, upper := unicode.ToLower(letter), unicode.ToUpper(letter)
		if letter == '[' || lower != upper {
			pattern.WriteString(string([]rune{'[', letter, lower, upper, ']'}))
		} else {
			pattern.WriteRune(letter)
		}
	}
	return pattern.String()
}
