package app

import (
	"fmt"
	"regexp"

	"tokay/internal/model/load"
)

// keepOneFormat leaves out the files that are in another format than the runs. A folder often holds a recording
// beside what was made from it, such as perf.data and its folded stacks, and those are one run and not two.
func (s *RunSet) keepOneFormat(jobs []Job, zips *zipCache) []Job {
	formats := make([]string, len(jobs))
	for i, job := range jobs {
		if job.found {
			formats[i] = recognise(newSource(job.Input, zips, nil))
		}
	}
	chosen := formatOfRuns(formats)
	var kept []Job
	for i, job := range jobs {
		if formats[i] == "" || formats[i] == chosen || load.IsFirefoxs(formats[i]) {
			kept = append(kept, job)
			continue
		}
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s was skipped, because its format is %s and that of the runs is %s",
			job.Input, formats[i], chosen))
	}
	return kept
}

// recognise returns "" for a file that cannot be opened, so that reading it gives the error.
func recognise(file *source) string {
	in, err := file.open()
	if err != nil {
		return ""
	}
	defer in.Close()
	return load.Recognise(in.Reader)
}

// formatOfRuns returns Firefox's format if any file has it, and else the commonest.
// Between equals it goes by load.Precedes, so that both sides of a comparison choose alike.
func formatOfRuns(formats []string) string {
	counts := map[string]int{}
	for _, format := range formats {
		if load.IsFirefoxs(format) {
			return format
		}
		counts[format]++
	}
	delete(counts, "")
	chosen := ""
	for format, count := range counts {
		if count > counts[chosen] || count == counts[chosen] && load.Precedes(format, chosen) {
			chosen = format
		}
	}
	return chosen
}

var digits = regexp.MustCompile(`[0-9]+`)

// failedRuns returns the empty files whose names differ from a run's only in their numbers. A program that
// crashes leaves such a file, and that run may be the slow one.
func failedRuns(runs []Job, empty []Input) []Job {
	patternOf := func(input Input) string { return digits.ReplaceAllString(input.Name(), "0") }
	patterns := map[string]bool{}
	for _, run := range runs {
		patterns[patternOf(run.Input)] = true
	}
	var failed []Job
	for _, input := range empty {
		if patterns[patternOf(input)] {
			failed = append(failed, Job{Input: input, found: true})
		}
	}
	return failed
}
