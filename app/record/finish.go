package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/crash"
)

const (
	// pollTime is how often we look whether Firefox has written the profile that it was asked for.
	pollTime = 250 * time.Millisecond
	// patience is how long Firefox may then go without writing any of it.
	patience = 2 * time.Minute
)

// runningFirefox is one Firefox from its start to its end.
type runningFirefox struct {
	command *exec.Cmd
	output  *output
	scratch string
	// onExit is the file that Firefox writes if its profiler still runs when it quits.
	onExit string
	// exited is closed once exitErr is set.
	exited  chan struct{}
	exitErr error
}

// run returns once Firefox has exited. If Firefox wrote its profile on request, and not on its way out,
// run returns the path of that file. With an error, the file holds only a part of the recording.
func (f *runningFirefox) run(ctx context.Context, options Options) (dump string, err error) {
	if err := f.command.Start(); err != nil {
		return "", err
	}
	f.exited = make(chan struct{})
	go func() {
		defer close(f.exited)
		f.exitErr = crash.Catch(f.command.Wait)
	}()
	var timeIsUp <-chan time.Time
	if options.Duration > 0 {
		timeIsUp = time.After(options.Duration)
	}
	select {
	case <-f.exited:
		return "", f.exitErr
	case <-timeIsUp:
	case <-options.Finish:
		if options.Log != nil {
			fmt.Fprintln(options.Log, "tokay: saving the recording; interrupt again to discard it")
		}
	}
	err = askForProfile(ctx, f.command.Process)
	if err == nil || errors.Is(err, os.ErrProcessDone) {
		dump, err = f.awaitDump()
	}
	f.end()
	return dump, err
}

// errPartialDump goes with the path of a file that holds only a part of the recording.
var errPartialDump = errors.New("it did not write the profile of all its processes when it was asked to")

// awaitDump returns no path if Firefox exits without writing one, as it does where it was asked to quit.
func (f *runningFirefox) awaitDump() (string, error) {
	lastSize := int64(0)
	lastGrowth := time.Now()
	isChecked := false
	for time.Since(lastGrowth) < patience {
		select {
		case <-f.exited:
			return f.dumpAfterExit()
		case <-time.After(pollTime):
		}
		path, size := f.findDump()
		switch {
		case size != lastSize:
			lastSize = size
			lastGrowth = time.Now()
			isChecked = false
		case isChecked:
		case isWholeProfile(path):
			return path, nil
		default:
			isChecked = true
		}
	}
	part, _ := f.findDump()
	return part, errPartialDump
}

// dumpAfterExit looks once more, because Firefox may have answered since the last look. Its profiler
// has then stopped, so it wrote nothing on its way out.
func (f *runningFirefox) dumpAfterExit() (string, error) {
	path, size := f.findDump()
	switch {
	case isWholeProfile(path):
		return path, nil
	case size == 0 || written(f.onExit):
		return "", explainExit(f.exitErr)
	}
	return path, cmp.Or(f.exitErr, errPartialDump)
}

// findDump looks for the file of the parent process, whose type is 0.
func (f *runningFirefox) findDump() (path string, size int64) {
	entries, _ := os.ReadDir(f.scratch) // A later look may do better.
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), "profile_0_") {
			return filepath.Join(f.scratch, entry.Name()), info.Size()
		}
	}
	return "", 0
}

// isWholeProfile is the only sign that Firefox has finished. Firefox first writes the parent process alone,
// in case its main thread hangs. It then gathers the other processes, and writes the file again.
func isWholeProfile(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var profile struct {
		Processes    []struct{} `json:"processes"`
		GatheringLog *struct{}  `json:"profileGatheringLog"`
	}
	err = json.UnmarshalRead(file, &profile, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return err == nil && (len(profile.Processes) > 0 || profile.GatheringLog != nil)
}

// end gives Firefox a moment to quit in good order, which matters for a browser profile of the user's own.
func (f *runningFirefox) end() {
	f.output.stopped.Store(true)
	_ = askToQuit(f.command.Process) // It may have exited already.
	select {
	case <-f.exited:
	case <-time.After(childGrace):
		_ = f.command.Process.Kill()
		<-f.exited
	}
}
