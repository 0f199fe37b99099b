package symbolicate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"tokay/model"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/server"
)

// downloads is one library's dealings with the servers.
type downloads struct {
	run     *run
	group   []int // indexes into the requests
	network context.Context
	skip    context.CancelFunc

	mutex    sync.Mutex // readers ask for supplements from their own goroutines
	asked    map[attempt]bool
	failures []server.Failure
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
	d.failures = append(d.failures, d.run.client.Fetch(d.network, d.run.servers, d.run.cache, need)...)
	return true
}

func (d *downloads) reportDownload(host string, done, total int64) {
	d.run.report(d.group, Progress{Stage: Downloading, Host: host, Done: done, Total: total, Skip: d.skip})
}

// fetchSupplement gets the file that dwz split off a debug file.
func (d *downloads) fetchSupplement(buildID string) []string {
	d.fetch(server.Need{Module: locate.Module{CodeID: buildID}, HasBinary: true})
	return d.run.cache.Files(buildID)
}

func (d *downloads) askAPI(api server.Server, m locate.Module, addresses []uint64) (object.Answer, error) {
	d.reportDownload(api.Host(), 0, 0)
	return d.run.client.Ask(d.network, api, m, addresses)
}

// need says what the servers could add to the search's files.
func (s *search) need() server.Need {
	need := server.Need{Module: s.module, HasBinary: s.binary() != nil}
	need.WantsBinary = slices.ContainsFunc(s.lib.Addresses, func(a model.Address) bool { return a.Space == model.FileOffset })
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
			c := s.addSlice(source{api.String(), object.Info{ID: s.module.ID, Arch: s.arch, Detail: object.DebugInfo}})
			c.api = &api
			if err := s.job.broken[c.source]; err != nil {
				c.judge(serverVerdict(err), err.Error())
			}
		}
	}
}

func serverVerdict(err error) Verdict {
	if errors.Is(err, server.ErrNotFound) {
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
			c.Verdict, c.ID, c.Arch = OtherBuild, wrong.Info.ID, wrong.Info.Arch
		}
		candidates = append(candidates, c)
	}
	return candidates
}
