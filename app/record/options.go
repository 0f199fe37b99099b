package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// What is recorded unless Options say otherwise.
const (
	DefaultInterval = 1.0
	DefaultFeatures = "js,stackwalk,cpu,processcpu,memory,screenshots"
	DefaultThreads  = "GeckoMain,Compositor,Renderer,DOM Worker"
)

const (
	maxInterval = 5000 // Firefox's own limit, in milliseconds
	// bufferEntries lets each process hold a GiB, which it takes as needed, before it drops its oldest samples.
	bufferEntries = 1 << 27
)

// Options describe one recording. The zero value records into the current folder.
type Options struct {
	Firefox  string    // the program or macOS bundle; empty for the installed one
	Args     []string  // passed on to Firefox; with -P or --profile, no throw-away browser profile is made
	Interval float64   // milliseconds between samples
	Features string    // Firefox's profiler features, separated by commas
	Threads  string    // parts of the names of the threads to sample, separated by commas
	Out      string    // the file to write, gzipped if it ends in .gz, or a folder to put a dated file in
	Log      io.Writer // receives what Firefox prints, and warnings of features that it lacks; may be nil

	// Duration, unless 0, ends the recording that long after Firefox was started.
	Duration time.Duration
	// Finish, unless nil, ends the recording when it is closed. Firefox is then kept from the terminal's Ctrl+C.
	Finish <-chan struct{}
}

// Check reports options that Firefox would refuse.
func (o Options) Check() error {
	if !(o.Interval >= 0 && o.Interval <= maxInterval) {
		return fmt.Errorf("the interval must be above 0 and at most %d ms", maxInterval)
	}
	if o.Duration < 0 {
		return errors.New("the duration must be above 0")
	}
	return nil
}

// environment starts the profiler with Firefox, and has it write to profile on the way out.
func (o Options) environment(features []string, profile string) []string {
	interval := cmp.Or(o.Interval, DefaultInterval)
	threads := cmp.Or(strings.Join(splitList(o.Threads), ","), DefaultThreads)
	return append(inheritedEnvironment(),
		"MOZ_PROFILER_STARTUP=1",
		"MOZ_PROFILER_STARTUP_ENTRIES="+strconv.Itoa(bufferEntries),
		"MOZ_PROFILER_STARTUP_INTERVAL="+strconv.FormatFloat(interval, 'f', -1, 64),
		"MOZ_PROFILER_STARTUP_FEATURES="+strings.Join(features, ","),
		"MOZ_PROFILER_STARTUP_FILTERS="+threads,
		"MOZ_UPLOAD_DIR="+filepath.Dir(profile), // Firefox writes a profile there when it is asked for one.
		"MOZ_PROFILER_SHUTDOWN="+profile)
}

// inheritedEnvironment leaves out the profiler's own variables. An inherited
// MOZ_PROFILER_STARTUP_FEATURES_BITFIELD, for one, would override the features.
func inheritedEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "MOZ_PROFILER_")
	})
}

// features returns the features that are asked for.
func (o Options) features() []string {
	features := splitList(o.Features)
	if len(features) == 0 {
		return splitList(DefaultFeatures)
	}
	return features
}

// splitList drops empty items and the spaces around commas, both of which Firefox takes literally.
func splitList(list string) []string {
	var items []string
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// choosesProfile reports whether Args pick a browser profile. Firefox takes flags with one
// dash or two, in any case.
func (o Options) choosesProfile() bool {
	return slices.ContainsFunc(o.Args, func(arg string) bool {
		flag, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(arg, "-")), "=")
		return strings.HasPrefix(arg, "-") && slices.Contains([]string{"p", "profile", "profilemanager"}, flag)
	})
}
