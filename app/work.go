package app

import (
	"cmp"
	"context"
	"reflect"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/symbolicate"
)

// library is the changing state of one library. Document.mu guards it.
type library struct {
	Library
	run *run // the only run whose answer still counts; nil unless Pending
}

// run is one call of the symbolicator. It ends early once every library or script has been taken from it.
type run struct {
	libs   []model.LibID
	owed   int // how many of them still wait for this run
	cancel context.CancelFunc
}

// Cancel stops symbolicating. Names that have arrived stay, and Rescan resumes.
func (d *Document) Cancel() { d.change(d.cancelAll) }

// The methods from here to work need d.mu held.

func (d *Document) cancelAll() {
	d.cancelScripts()
	for id := range d.libs {
		if lib := &d.libs[id]; lib.run != nil {
			lib.release()
			lib.State = Cancelled
			lib.download = nil
		}
	}
}

// release takes the library away from its run, whose answer for it will be ignored.
func (lib *library) release() {
	if lib.run == nil {
		return
	}
	lib.run.owed--
	if lib.run.owed == 0 {
		lib.run.cancel()
	}
	lib.run = nil
	lib.State = Settled
	lib.Progress = symbolicate.Progress{}
}

// pending counts the libraries that are being worked on, and the scripts as one more.
func (d *Document) pending() (count int) {
	if d.hasPendingScripts() {
		count++
	}
	for id := range d.libs {
		if d.libs[id].run != nil {
			count++
		}
	}
	return count
}

// restart symbolicates every sampled library and every script again.
func (d *Document) restart() {
	d.epoch++
	d.failure = nil
	groups := map[*servers][]model.LibID{}
	for id := range d.libs {
		if lib := &d.libs[id]; lib.Status != symbolicate.Unused {
			groups[lib.download] = append(groups[lib.download], model.LibID(id))
		}
	}
	for _, libs := range groups {
		d.schedule(libs)
	}
	d.restartScripts()
}

// schedule starts a run for libraries that may ask the same servers.
func (d *Document) schedule(libs []model.LibID) {
	if d.ctx.Err() != nil {
		return
	}
	ctx, cancel := context.WithCancel(d.ctx)
	r := &run{libs: libs, owed: len(libs), cancel: cancel}
	fixes := make([]symbolicate.Fix, len(libs))
	for i, id := range libs {
		lib := &d.libs[id]
		if lib.run == nil {
			d.total++
		}
		lib.release()
		lib.run = r
		lib.State = Pending
		lib.Failure = nil
		fixes[i] = lib.Fix
	}
	if d.idle == nil {
		d.idle = make(chan struct{})
	}
	options := d.symbolOptions(d.folders, d.libs[libs[0]].download)
	work := d.work
	if d.hasDemoSymbols {
		d.demoRuns.Add(1)
		work = d.workWithDemoSymbols
	}
	go func() {
		err := crash.Catch(func() error { return work(ctx, r, options, fixes) })
		// Otherwise the run was cancelled, and whoever cancels has already taken its libraries.
		if crash.Find(err) != nil {
			d.change(func() { d.fail(r, err) })
		}
	}()
}

// fail gives up the libraries that still wait for a run in which a goroutine has panicked.
func (d *Document) fail(r *run, err error) {
	d.failure = cmp.Or(d.failure, err)
	for _, id := range r.libs {
		lib := &d.libs[id]
		if lib.run == r {
			lib.release()
			lib.State = Cancelled
			lib.Failure = err
		}
	}
}

// setResult shows a result. The Symbols change only if the names do.
func (d *Document) setResult(id model.LibID, result *symbolicate.Result) {
	if result.Names != d.libs[id].Names {
		d.analyzer = d.analyzer.WithSymbols(d.analyzer.Symbols().With(id, result.Names))
	}
	d.libs[id].Result = result
	d.libs[id].Failure = nil
}

func (d *Document) work(ctx context.Context, r *run, options symbolicate.Options, fixes []symbolicate.Fix) error {
	requests := make([]symbolicate.Request, len(r.libs))
	dir := d.Input.dir()
	weights := make([]float64, len(d.Profile.Libs))
	if len(r.libs) > 1 {
		for rank, id := range d.heat().Libs {
			weights[id] = float64(len(weights) - rank)
		}
	}
	for i, id := range r.libs {
		requests[i] = symbolicate.Request{
			Lib: &d.Profile.Libs[id], Fix: fixes[i], Weight: weights[id], ProfileDir: dir, ProfileLibs: d.Profile.Libs,
		}
	}
	return d.source.session.Run(ctx, options, requests,
		func(progress symbolicate.Progress) { d.showProgress(r, progress) },
		func(request int, result *symbolicate.Result) { d.deliver(r, r.libs[request], result) })
}

func (d *Document) showProgress(r *run, progress symbolicate.Progress) {
	d.change(func() {
		if lib := &d.libs[r.libs[progress.Request]]; lib.run == r {
			lib.Progress = progress
		}
	})
}

func (d *Document) deliver(r *run, id model.LibID, result *symbolicate.Result) {
	// A new folder seldom changes most libraries, and equal names need not rebuild the views.
	if old := d.Snapshot().Libraries[id].Names; old != nil && reflect.DeepEqual(old, result.Names) {
		same := *result
		same.Names = old
		result = &same
	}
	d.change(func() {
		if lib := &d.libs[id]; lib.run == r {
			lib.release()
			d.setResult(id, result)
		}
	})
}

// symbolOptions says where to look.
func (d *Document) symbolOptions(folders []string, download *servers) symbolicate.Options {
	options := d.options.Symbols
	options.Paths = folders
	if download != nil {
		options.Download = options.Download || download.usual
		options.Servers = union(options.Servers, download.urls)
	}
	return options
}
