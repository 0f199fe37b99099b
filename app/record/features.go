package record

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"time"
)

const (
	// cpuFeature turns on each thread's CPU use. Newer builds, such as 157, always record that
	// and have no such feature.
	cpuFeature = "cpu"
	// helpTimeout is ample for a Firefox that prints its help and exits before it opens a window.
	helpTimeout = 10 * time.Second
)

// featureLine matches a line of the profiler's help, such as `x 2048: "nativeallocations" (Collect…)`.
// The marks x, d and s stand for features that this build or this system cannot record.
var featureLine = regexp.MustCompile(`(?m)^\s*(\S)\s+(?:\d+:\s+)?"(\w+)"`)

// buildFeatures maps each feature that a Firefox knows to whether it can record it. It is empty
// if the Firefox did not tell.
type buildFeatures map[string]bool

// askFeatures has Firefox print the help of its profiler, which lists the features.
func askFeatures(ctx context.Context, program string) buildFeatures {
	ctx, cancel := context.WithTimeout(ctx, helpTimeout)
	defer cancel()
	// The flag keeps a build without that help from opening a window.
	firefox := exec.CommandContext(ctx, program, "--version")
	firefox.Env = append(inheritedEnvironment(), "MOZ_PROFILER_HELP=1")
	firefox.WaitDelay = time.Second
	// A Firefox that cannot start fails again in the recording, which reports the reason.
	help, _ := firefox.CombinedOutput()

	features := buildFeatures{}
	for _, match := range featureLine.FindAllStringSubmatch(string(help), -1) {
		mark := match[1]
		name := match[2]
		features[name] = !slices.Contains([]string{"x", "d", "s"}, mark)
	}
	return features
}

// chooseFeatures returns the features to start Firefox with. It warns of each wanted one that the
// recording will lack, and fails if the user named one that this Firefox does not know.
func (o Options) chooseFeatures(build buildFeatures) ([]string, error) {
	wanted := o.features()
	if len(build) == 0 {
		return wanted, nil
	}
	var chosen []string
	for _, feature := range wanted {
		available, known := build[feature]
		if !known && !o.canDoWithout(feature) {
			return nil, unknownFeatureError(feature)
		}
		if known {
			chosen = append(chosen, feature)
		}
		if !available {
			warnOfLack(o.Log, feature)
		}
	}
	if len(chosen) == 0 {
		// Firefox would take an empty list for its own default features.
		return wanted, nil
	}
	return chosen, nil
}

// canDoWithout reports whether to record although Firefox does not know a feature. Any other
// unknown feature is likely to be mistyped, and the recording would be in vain.
func (o Options) canDoWithout(feature string) bool {
	wanted := o.features()
	areDefaults := slices.Equal(wanted, splitList(DefaultFeatures))
	return feature == cpuFeature || areDefaults && slices.Contains(wanted, feature)
}

func unknownFeatureError(feature string) error {
	return fmt.Errorf("this Firefox has no profiler feature %q", feature)
}

// warnOfLack says that the recording will lack a feature. The log may be nil.
func warnOfLack(log io.Writer, feature string) {
	if log != nil && feature != cpuFeature {
		fmt.Fprintf(log, "tokay: this Firefox cannot record the feature %q, so the profile will lack it.\n", feature)
	}
}
