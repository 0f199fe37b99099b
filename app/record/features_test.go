//go:build unix

package record

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// The lists have the form and the marks that Firefox 157 and ESR 153 print on Linux.
const (
	helpOfOldBuild = `    Features: (x=unavailable, D/d=default/unavailable,
    d       1: "java" (Java)
    D       2: "js" (Scripts)
    D      64: "screenshots" (Pictures)
    D     256: "stackwalk" (Native stacks)
    x    2048: "nativeallocations" (Allocations)
    D  524288: "processcpu" (CPU use of processes)
    -          "default" (All above D+S defaults)
`
	helpOf157 = helpOfOldBuild + `    - 8388608: "memory" (Memory)` + "\n"
	helpOf153 = helpOf157 + `    D   16384: "cpu" (CPU use of threads)` + "\n"
)

func TestFeaturesSuitTheBuild(t *testing.T) {
	for name, test := range map[string]struct{ help, asked, passed, warned string }{
		"defaults with cpu":    {helpOf153, "", DefaultFeatures, ""},
		"defaults without cpu": {helpOf157, DefaultFeatures, "js,stackwalk,processcpu,memory,screenshots", ""},
		"cpu by name":          {helpOf157, "js,cpu", "js", ""},
		"cpu alone":            {helpOf157, "cpu", "cpu", ""},
		"an unknown default":   {helpOfOldBuild, "", "js,stackwalk,processcpu,screenshots", "memory"},
		"unavailable":          {helpOf157, "js,nativeallocations", "js,nativeallocations", "nativeallocations"},
		"unavailable default":  {helpOf157, "default,java", "default,java", "java"},
		"no list":              {"Mozilla Firefox 157.0", "", DefaultFeatures, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var log strings.Builder
			options := standInWithHelp(t, test.help, reportsItsStart)
			options.Features = test.asked
			options.Log = &log
			lines := recordedLines(t, options)
			if !slices.Contains(lines, "MOZ_PROFILER_STARTUP_FEATURES="+test.passed) {
				t.Errorf("want the features %s in %q", test.passed, lines)
			}
			if (log.Len() == 0) != (test.warned == "") || !strings.Contains(log.String(), test.warned) {
				t.Errorf("warned %q, want a warning of %q", log.String(), test.warned)
			}
		})
	}
}

func TestMistypedFeatureFailsBeforeTheRecording(t *testing.T) {
	options := standInWithHelp(t, helpOf157, `touch "$HOME/started"`)
	options.Features = "js,stakwalk"
	_, err := Run(t.Context(), options)
	if err == nil || !strings.Contains(err.Error(), `no profiler feature "stakwalk"`) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(os.Getenv("HOME") + "/started"); err == nil {
		t.Error("Firefox was started")
	}
}

func TestDefaultsSurviveABuildThatListsNoFeatures(t *testing.T) {
	var log strings.Builder
	options := standIn(t, `echo 'Unrecognized feature "cpu".'; echo 'Unrecognized feature "memory".';`+reportsItsStart)
	options.Log = &log
	recordedLines(t, options)
	if strings.Count(log.String(), "cannot record") != 1 || !strings.Contains(log.String(), `the feature "memory"`) {
		t.Errorf("the log is %q", log.String())
	}
}
