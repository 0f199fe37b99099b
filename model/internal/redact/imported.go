package redact

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tokay/model"
)

// This file knows where other profilers put a program's data in place of a name.

// dataInName starts the name of a frame whose rest is V8's regular expression, or py-spy's command line.
var dataInName = regexp.MustCompile(`^(RegExp: |process \d+:)`)

// sourceLibsOf finds the source files that stand in for libraries, as in a speedscope file.
func sourceLibsOf(p *model.Profile) map[string]string {
	paths := map[string]string{}
	for i := range p.Funcs {
		function := &p.Funcs[i]
		if function.Kind != model.Native || function.Lib == model.None || function.File == "" {
			continue
		}
		lib := &p.Libs[function.Lib]
		if lib.Path == function.File {
			paths[lib.Name] = lib.Path
		}
	}
	return paths
}

// sampleLabelsOf returns what numbers the threads that were made from pprof's labels, such as "user=ann".
// A label's value is a program's data, and not a name that it chose. The result is nil if there are no such threads.
func sampleLabelsOf(p *model.Profile) *strings.Replacer {
	var labelled []int
	for i := range p.Threads {
		if p.Meta.NoTimes && strings.Contains(p.Threads[i].Name, "=") {
			labelled = append(labelled, i)
		}
	}
	if len(labelled) == 0 {
		return nil
	}
	// One name may be the start of another, so the longest must be tried first.
	slices.SortStableFunc(labelled, func(a, b int) int { return cmp.Compare(len(p.Threads[b].Name), len(p.Threads[a].Name)) })
	var pairs []string
	for _, thread := range labelled {
		pairs = append(pairs, p.Threads[thread].Name, fmt.Sprintf("<labels %d>", thread))
	}
	return strings.NewReplacer(pairs...)
}

// quotation is a file's own text inside a warning, as the verb %q writes it.
var quotation = regexp.MustCompile(`"(\\.|[^"\\])*"`)

// warning returns what is left of an importer's warning. The sentence is Tokay's, but what it quotes is free text.
func (r *Redactor) warning(text string) string {
	if r.FreeText {
		text = quotation.ReplaceAllLiteralString(text, removedText)
	}
	return r.Name(text)
}
