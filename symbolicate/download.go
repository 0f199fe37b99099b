package symbolicate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"tokay/model"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/server"
)

// downloads holds what one library has asked of the servers, and what came of it.
type downloads struct {
	run     *run
	group   []int // indexes into the requests
	network context.Context
	skip    context.CancelFunc

	// mutex guards the rest, because readers ask for supplements from their own goroutines.
	mutex     sync.Mutex
	asked     map[attempt]bool
	failures  []server.Failure
	apiErrors []error
}

// attempt is what is asked of the servers only once in a job.
type attempt struct {
	id     string
	binary bool
}

func newDownloads(ctx context.Context, r *run, group []int) *downloads {
	d := &downloads{run: r, group: group, asked: map[attempt]bool{}}
	d.network, d.skip = context.WithCancel(ctx)
	return d
}

// fetch asks the servers, and reports whether that may have changed what a search finds.
func (d *downloads) fetch(need server.Need) bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	key := attempt{id: cmp.Or(need.Module.ID, need.Module.CodeID), binary: need.WantsBinary}
	if d.run.client == nil || key.id == "" || d.asked[key] || need.Met() {
		return false
	}
	d.asked[key] = true
	need.OnProgress = d.reportDownload
	failures := d.run.client.Fetch(d.network, d.run.servers, d.run.cache, need)
	d.failures = append(d.failures, failures...)
	return true
}

// localPlaces returns the places on disk that every search looks at.
func (d *downloads) localPlaces(profileDir string) locate.Places {
	if d.run.onlyPaths {
		return locate.Places{IgnoresRecorded: true, Cached: d.cachedFiles}
	}
	return locate.Places{
		ProfileDir:  absolute(profileDir),
		System:      locate.SystemFolders,
		Environment: locate.ReadEnvironment(),
		Cached:      d.cachedFiles,
	}
}

// cachedFiles lists the downloads kept under an ID. One that may have been cut off is held back
// until the servers have been asked, so that a whole copy can replace it.
func (d *downloads) cachedFiles(id string) []string {
	if d.run.onlyPaths && d.run.client == nil {
		return nil
	}
	whole, doubtful := d.run.cache.Files(id)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	asked := d.asked[attempt{id, false}] || d.asked[attempt{id, true}]
	if d.run.client != nil && !asked {
		return whole
	}
	return append(whole, doubtful...)
}

func (d *downloads) reportDownload(host string, done, total int64) {
	d.run.report(d.group, Progress{Stage: Downloading, Host: host, Done: done, Total: total, Skip: d.skip})
}

// fetchSupplement gets the file that dwz split off a debug file.
func (d *downloads) fetchSupplement(buildID string) []string {
	d.fetch(server.Need{Module: locate.Module{CodeID: buildID}, HasBinary: true})
	return d.cachedFiles(buildID)
}

func (d *downloads) askAPI(api server.Server, m locate.Module, addresses []uint64) (object.Answer, error) {
	d.reportDownload(api.Host(), 0, 0)
	answer, err := d.run.client.Ask(d.network, api, m, addresses)
	if err != nil {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		d.apiErrors = append(d.apiErrors, err)
	}
	return answer, err
}

// need says what the servers could add to the search's files.
func (s *search) need() server.Need {
	need := server.Need{Module: s.module, HasBinary: s.binary() != nil}
	isFileOffset := func(a model.Address) bool { return a.Space == model.FileOffset }
	need.WantsBinary = slices.ContainsFunc(s.lib.Addresses, isFileOffset)
	for _, file := range s.files {
		need.Has = max(need.Has, file.info.Detail)
		if s.status != Matched {
			need.Module.ID, need.Module.CodeID = file.info.ID, file.info.CodeID
		}
		need.Module.ID = cmp.Or(need.Module.ID, file.info.ID)
		need.Module.CodeID = cmp.Or(need.Module.CodeID, file.info.CodeID)
	}
	return need
}

// addAPIs lists the symbolication servers as files with debug information, after the local ones.
func (s *search) addAPIs() {
	for _, api := range s.job.servers {
		if api.IsAPI() && s.module.ID != "" {
			info := object.Info{ID: s.module.ID, Arch: s.arch, Detail: object.DebugInfo}
			c := s.addSlice(source{path: api.String(), info: info})
			c.api = &api
			if err := s.job.broken[c.source]; err != nil {
				c.judge(serverVerdict(err), err.Error())
			}
		}
	}
}

func serverVerdict(err error) Verdict {
	if server.IsAbsent(err) {
		return Absent
	}
	return Failed
}

// failedDownloads lists the URLs that gave nothing.
func (d *downloads) failedDownloads() []Candidate {
	var candidates []Candidate
	for _, failure := range d.failures {
		c := Candidate{Path: failure.URL, Verdict: serverVerdict(failure.Err), Reason: failure.Err.Error()}
		if wrong, ok := errors.AsType[server.WrongFile](failure.Err); ok {
			c.Verdict = OtherBuild
			c.ID = wrong.Info.ID
			c.Arch = wrong.Info.Arch
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// skippedPlaces lists the network paths and the pointers that could not be followed, unless the
// search has found all that they could have given.
func (s *search) skippedPlaces() []Candidate {
	need := s.need()
	if need.Met() {
		return nil
	}
	var candidates []Candidate
	for _, skipped := range s.where.Skipped(s.module) {
		candidates = append(candidates, Candidate{Path: skipped.Path, Verdict: Absent, Reason: skipped.Reason.Error()})
	}
	return candidates
}

// explainDownloadFailure says why the servers gave no file, and what may help. It returns "" if
// they merely have none.
func (d *downloads) explainDownloadFailure() string {
	errs := slices.Clone(d.apiErrors)
	for _, failure := range d.failures {
		errs = append(errs, failure.Err)
	}
	passing := slices.IndexFunc(errs, server.MayPass)
	lasting := slices.IndexFunc(errs, func(err error) bool { return !server.IsAbsent(err) && !server.NeedsLogin(err) })
	refused := slices.IndexFunc(errs, server.NeedsLogin)
	switch {
	case passing >= 0:
		return fmt.Sprintf("No file was found, and a download failed: %v. Try again, or add the folder that holds it.",
			errs[passing])
	case lasting >= 0:
		return fmt.Sprintf("No file was found, and none was downloaded: %v. Add the folder that holds it.",
			errs[lasting])
	case refused >= 0:
		return fmt.Sprintf("No file was found, and %v. It lacks the file or wants a login. "+
			"Add the folder that holds the file, or give the login.", errs[refused])
	}
	return ""
}
