package report

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Joined puts a dot between the parts that are not empty.
func Joined(parts ...string) string {
	return strings.Join(notEmpty(parts), " · ")
}

// sentences joins the sentences that are not empty into a paragraph.
func sentences(parts ...string) string {
	return strings.Join(notEmpty(parts), " ")
}

func notEmpty(parts []string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
}

// SomeOf lists the first few names, and counts the rest.
func SomeOf(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// LastPart returns the end of a path from any system, or of a URL.
func LastPart(location string) string {
	location, _, _ = strings.Cut(location, "?")
	if location == "" {
		return ""
	}
	return path.Base(strings.ReplaceAll(location, `\`, "/"))
}

// WithLine returns "file:line", or the file alone if the line is unknown.
func WithLine(file string, line int32) string {
	if file == "" || line <= 0 {
		return file
	}
	return file + ":" + strconv.Itoa(int(line))
}

// Sentence turns an error into text that stands alone. It is empty for nil.
func Sentence(err error) string {
	if err == nil {
		return ""
	}
	text := err.Error()
	firstWord, _, _ := strings.Cut(text, " ")
	// A file's name keeps its case.
	if firstWord != "" && !strings.ContainsAny(firstWord, `./\:`) {
		letter, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(letter)) + text[size:]
	}
	return text + "."
}
