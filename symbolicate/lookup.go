package symbolicate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tokay/model"
	"tokay/symbolicate/internal/locate"
)

// Lookup names relative addresses from one file and from the debug files that it leads to.
// The arch picks a slice, and may be empty if there is only one. Problems are as in a Result.
// An address gets the same answer whichever others are asked for.
func Lookup(
	ctx context.Context, file, arch string, addresses []uint64,
) (locations []model.Location, problems []string, err error) {
	return Options{}.Lookup(ctx, file, arch, addresses)
}

// Lookup is the function of that name, with the cache of names in CacheDir. No other option counts.
func (o Options) Lookup(
	ctx context.Context, file, arch string, addresses []uint64,
) (locations []model.Location, problems []string, err error) {
	lib := &model.Lib{Addresses: make([]model.Address, len(addresses))}
	for i, address := range addresses {
		lib.Addresses[i].Value = address
	}
	r := &run{catalog: new(locate.Catalog), requests: []Request{{Lib: lib, Fix: Fix{File: file, Arch: arch}}}}
	r.keptNames = o.nameCache()
	j := newJob(ctx, r, []int{0})
	defer j.close()
	searches, err := j.work(nil)
	err = cmp.Or(err, j.internalError)
	if err != nil {
		return nil, nil, err
	}
	s := searches[0]
	if len(s.files) == 0 {
		return nil, nil, fmt.Errorf("%s: %w", file, s.whyNoLookup())
	}
	return s.locations, s.problems, nil
}

func (s *search) whyNoLookup() error {
	var paths, archs []string
	for _, c := range s.candidates {
		if c.chosen && c.readable() {
			paths = append(paths, c.Path)
			archs = append(archs, c.Arch)
		}
	}
	slices.Sort(archs)
	archs = slices.Compact(archs)
	switch {
	case len(s.candidates) == 0:
		return errNoFile
	case len(archs) == 0:
		return errors.New(s.candidates[0].Reason)
	case s.fix.Arch != "" && !slices.Contains(archs, s.fix.Arch):
		return fmt.Errorf("it has no %s code, only %s", s.fix.Arch, strings.Join(archs, ", "))
	case s.fix.Arch == "" && len(slices.Compact(paths)) <= len(archs):
		return fmt.Errorf("it holds %s: choose one with --arch", strings.Join(archs, ", "))
	}
	return fmt.Errorf("it holds several libraries: name one, such as %s", paths[0])
}
