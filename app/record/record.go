// Package record runs Firefox with its profiler on, from start-up until it quits or is asked for its profile.
//
// It starts processes, and writes to a temporary folder and to the path that the user chose.
package record

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/pgzip"

	"tokay/app/internal/atomicfile"
)

// Run starts Firefox, waits for it to quit or for the options to end the recording, and returns the saved path.
// Cancelling ends Firefox and saves nothing. An existing file is replaced only by a whole
// recording.
func Run(ctx context.Context, options Options) (string, error) {
	if err := options.Check(); err != nil {
		return "", err
	}
	program, err := resolve(options.Firefox)
	if err != nil {
		return "", err
	}
	scratch, err := makeScratch()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)

	out := destination(options.Out, time.Now())
	profile := filepath.Join(scratch, "profile.json")
	var firefoxErr error
	// Firefox runs inside Write, so that a folder that cannot be written fails before the user's work.
	err = atomicfile.Write(out, func(file io.Writer) error {
		firefoxErr = runFirefox(ctx, program, options, scratch, profile)
		if firefoxErr != nil {
			return firefoxErr
		}
		return copyProfile(file, profile, strings.EqualFold(filepath.Ext(out), ".gz"))
	})
	if err == nil {
		return out, nil
	}
	if firefoxErr == nil {
		err = fmt.Errorf("%s: %w", out, withoutPath(err))
	}
	// A recording may be hard to repeat, so one that exists outlives the failure.
	if kept := scratch + ".json"; ctx.Err() == nil && written(profile) && os.Rename(profile, kept) == nil {
		err = fmt.Errorf("%w; what was recorded is in %s", err, kept)
	}
	return "", err
}

// makeScratch makes a folder that Firefox can use. Ubuntu's, a snap, has a /tmp of its own.
func makeScratch() (string, error) {
	home, _ := os.UserHomeDir()
	parent := filepath.Join(home, "snap", "firefox", "common")
	if !isFolder(parent) {
		parent = os.TempDir()
	}
	parent, err := filepath.Abs(parent)
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "tokay-record-")
}

// destination names a file in a folder as the Firefox Profiler names its downloads.
func destination(out string, now time.Time) string {
	out = cmp.Or(out, ".")
	if isFolder(out) {
		return filepath.Join(out, now.Format("Firefox 2006-01-02 15.04.05")+" profile.json.gz")
	}
	return out
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func copyProfile(to io.Writer, profile string, compress bool) error {
	from, err := os.Open(profile)
	if err != nil {
		return err
	}
	defer from.Close()
	if !compress {
		_, err = io.Copy(to, from)
		return err
	}
	packer := pgzip.NewWriter(to)
	_, err = io.Copy(packer, from)
	return cmp.Or(err, packer.Close())
}
