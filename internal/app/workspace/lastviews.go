package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"tokay/app"
	"tokay/internal/app/viewstate"
	"tokay/model"
)

const (
	lastViewVersion = 1
	// maxLastViews is how many profiles are remembered. The one that was closed longest ago goes first.
	maxLastViews    = 200
	maxLastViewSize = 1 << 20
	lastViewSuffix  = ".view.json"
)

// LastViews remembers what each profile showed when it was closed. Each view is a small file of its own,
// so opening a profile reads one file, and running copies need no lock. The zero value remembers nothing.
type LastViews struct {
	Folder string
}

// LastViewsBeside returns the views that lie beside a settings file, whose path may be empty.
func LastViewsBeside(settingsPath string) LastViews {
	if settingsPath == "" {
		return LastViews{}
	}
	return LastViews{Folder: filepath.Join(filepath.Dir(settingsPath), "views")}
}

type storedLastView struct {
	Version int             `json:"version"`
	View    viewstate.Saved `json:"view"`
}

// Recall returns a profile's last view, for RestoreIn. It is nil if there is none that can be read.
func (l LastViews) Recall(doc *app.Document) *viewstate.Saved {
	stored, err := readLastView(l.pathFor(doc))
	if err != nil || stored.Version != lastViewVersion {
		return nil
	}
	return &stored.View
}

// Remember stores a profile's view. It does nothing for a profile that came from no file.
func (l LastViews) Remember(doc *app.Document, state viewstate.State) error {
	path := l.pathFor(doc)
	old, _ := readLastView(path) // Only a view that a later release wrote is worth keeping.
	if path == "" || old.Version > lastViewVersion {
		return nil
	}
	text, err := json.Marshal(storedLastView{Version: lastViewVersion, View: state.Save(doc.Profile)})
	if err != nil {
		return err
	}
	if len(text) > maxLastViewSize {
		return os.RemoveAll(path)
	}
	if err := os.MkdirAll(l.Folder, 0o700); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(text)); err != nil {
		return err
	}
	return l.forgetOldest()
}

func readLastView(path string) (storedLastView, error) {
	var stored storedLastView
	text, err := readAtMost(path, maxLastViewSize)
	if err != nil {
		return stored, err
	}
	err = json.Unmarshal(text, &stored)
	return stored, err
}

// pathFor returns "" for the demo and for a pipe.
func (l LastViews) pathFor(doc *app.Document) string {
	if l.Folder == "" || !doc.HasFile() {
		return ""
	}
	return filepath.Join(l.Folder, recordingKey(doc.Profile)+lastViewSuffix)
}

// recordingKey identifies a recording without reading its file again. It stays the same when the file
// moves, and differs for a new recording under the old name.
func recordingKey(profile *model.Profile) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %.0f\n", profile.Meta.Format, profile.Meta.StartTime)
	if profile.Meta.Event != "" || profile.Meta.NoTimes {
		// Such a file may have no date and no IDs, and each of its events has stacks of its own.
		fmt.Fprintf(hash, "%q %d %d\n", profile.Meta.Event, len(profile.Funcs), len(profile.Libs))
	}
	for i := range profile.Threads {
		thread := &profile.Threads[i]
		fmt.Fprintf(hash, "%q %q %q %d\n", thread.Name, thread.PID, thread.TID, len(thread.Samples.Stack))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

func (l LastViews) forgetOldest() error {
	children, err := os.ReadDir(l.Folder)
	if err != nil || len(children) <= maxLastViews {
		return err
	}
	var views []fs.FileInfo
	for _, child := range children {
		info, err := child.Info()
		isView, _ := filepath.Match("*"+lastViewSuffix, child.Name())
		if err == nil && isView {
			views = append(views, info)
		}
	}
	slices.SortFunc(views, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, view := range views[min(len(views), maxLastViews):] {
		if err := os.RemoveAll(filepath.Join(l.Folder, view.Name())); err != nil {
			return err
		}
	}
	return nil
}
