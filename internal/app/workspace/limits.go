package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits on a workspace, which docs/workspaces.md lists.
const (
	maxFileSize = 32 << 20
	// maxValues bounds the memory that reading takes, since "{}" may stand for a large struct.
	maxValues   = 2_000_000
	maxProfiles = 100
	// maxListed is for each of a profile's lists: its notes, folders, fixes, maps and source prefixes.
	maxListed = 1000
	// maxSteps is for one view. Restoring each breadcrumb reads the profile's whole table of stacks.
	maxSteps = 200

	maxTitleLength = 200
	maxTextLength  = 20_000
)

// checkValueCount refuses valid JSON that holds too many values.
func checkValueCount(text []byte) error {
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	decoder := jsontext.NewDecoder(bytes.NewReader(text), lenient...)
	for range maxValues {
		_, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return damaged(err)
		}
		// The profiles are by far the largest structs, so their list has a limit of its own.
		const profilesDepth = 2
		if decoder.StackDepth() == profilesDepth {
			kind, length := decoder.StackIndex(profilesDepth)
			if kind == '[' && length > maxProfiles {
				return fmt.Errorf("the workspace has more than the limit of %d profiles", maxProfiles)
			}
		}
	}
	return fmt.Errorf("the workspace has more than the limit of %d values", maxValues)
}

func checkEntries(entries []Entry) error {
	if len(entries) == 0 {
		return errors.New("the workspace names no profile")
	}
	for i := range entries {
		if err := entries[i].check(); err != nil {
			return fmt.Errorf("profile %d of the workspace: %w", i+1, err)
		}
	}
	return nil
}

func (e *Entry) check() error {
	if e.File == (Location{}) {
		return errors.New("it names no file")
	}
	if max(len(e.Notes), len(e.Symbols), len(e.Libraries), len(e.Maps), len(e.Sources)) > maxListed {
		return fmt.Errorf("it has more than the limit of %d notes, folders or fixes", maxListed)
	}
	for i, note := range e.Notes {
		if err := note.Check(); err != nil {
			return fmt.Errorf("note %d: %w", i+1, err)
		}
	}
	return nil
}

// Check says why a workspace could not hold a note.
func (n Note) Check() error {
	switch {
	case utf8.RuneCountInString(n.Title) > maxTitleLength:
		return fmt.Errorf("the title is longer than the limit of %d characters", maxTitleLength)
	case utf8.RuneCountInString(n.Text) > maxTextLength:
		return fmt.Errorf("the text is longer than the limit of %d characters", maxTextLength)
	}
	return nil
}
